"""What the benchmarks share: texts of each size, the peers, and timing by CPU seconds."""

import argparse
import os
import random
import resource
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from topicwalk.documents import read_documents

TWEET, POST, BOOK = 140, 1_000, 1_000_000

Embed = Callable[[list[str]], np.ndarray]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="the folder of real data")
    return arguments


def texts(data: Path, size: int, count: int) -> list[str]:
    """Texts of `size` characters, cut at seeded places from the Stack Exchange corpora."""
    paths = sorted((data / "corpora").glob("*Posts.xml*"))
    whole = "\n".join(text for batch in read_documents(paths) for text in batch.texts)
    whole *= size // len(whole) + 2
    places = random.Random(size).choices(range(len(whole) - size), k=count)
    return [whole[start : start + size] for start in places]


def cpu_time() -> float:
    """Of this process and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several runs."""
    times = []
    for _ in range(repeats):
        start = cpu_time()
        work()
        times.append(cpu_time() - start)
    return min(times)


def wordllama() -> Embed:
    """On one thread, where it does the most per CPU second, with the weights in its wheel."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    import wordllama as package

    folder = Path(package.__file__).parent
    return package.WordLlama.load(cache_dir=folder, disable_download=True).embed


def minilm() -> Embed:
    """all-MiniLM-L6-v2 on ONNX Runtime, on one thread. The vectors have length 1."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    model = "Xenova/all-MiniLM-L6-v2"
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.enable_padding()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx"), settings)

    def embed_batch(batch: list[str]) -> np.ndarray:
        encoded = tokenizer.encode_batch(batch)
        ids = np.array([text.ids for text in encoded])
        mask = np.array([text.attention_mask for text in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        sums = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def embed(all_texts: list[str]) -> np.ndarray:
        order = np.argsort(list(map(len, all_texts)), kind="stable")  # Less padding.
        batches = (order[start : start + 16] for start in range(0, len(order), 16))
        vectors = np.concatenate([embed_batch([all_texts[at] for at in each]) for each in batches])
        return vectors[np.argsort(order)]

    return embed


def mpnet() -> Embed:
    """all-mpnet-base-v2 on PyTorch, on one thread. The vectors have length 1."""
    import torch

    from recipe.teacher import Model
    from topicwalk.pack.vectors import unit

    torch.set_num_threads(1)
    model = Model("sentence-transformers/all-mpnet-base-v2")
    return lambda texts: unit(
        model.mean_states(model.tokenizer(texts, truncation=True, max_length=384)["input_ids"])
    )


def print_table(headings: list[str], rows: list[list[object]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
