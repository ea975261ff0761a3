"""The examples of `jobs submit --kind learn`, which are read here and travel as an option."""

from pathlib import Path
from typing import Any

from topicwalk.documents import ReadOptions, read_documents
from topicwalk.documents.inputs import list_sources
from topicwalk.errors import InputError, LimitError
from topicwalk.evaluation.labels import naming_label_field
from topicwalk.learning.sheet import example_options
from topicwalk_services.cli.common import say

_MOST_BYTES = 3 << 20  # As JSON, they must fit among a request's options.


def read_examples(files: list[Path], reading: ReadOptions, field: str) -> list[dict[str, Any]]:
    examples: list[dict[str, Any]] = []
    size = 0
    for source in list_sources([*map(str, files)]):
        own = example_options(source, reading, field)
        with naming_label_field():
            for documents in read_documents([source], own, note=say):
                for error in documents.errors.values():
                    raise InputError(f"{source.name}: {error}")
                pairs = zip(documents.texts, documents.kept[own.keep[0]], strict=True)
                examples += ({"text": text, "label": label} for text, label in pairs)
                if (size := size + int(documents.texts.lengths().sum())) > _MOST_BYTES:
                    raise LimitError(
                        f"--examples takes {_MOST_BYTES >> 20} MiB of text at most: put more in "
                        "the job's input, and name their column with --label-field"
                    )
    return examples
