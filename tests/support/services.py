"""What the tests of jobs share: a corpus, its undisturbed rows, and ways to disturb a run.

`Cluster(tmp_path).gateway()` is a gateway with the local pool; see benchmarks/cluster.py.
"""

import json
import random
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.cluster import Cluster, until
from topicwalk.documents import read_documents
from topicwalk.options import Options
from topicwalk.pipeline import Pipeline
from topicwalk.results import to_lines

WORDS = "court treaty judge guitar opera football goal planet orbit vaccine bread the of xqzv"
QUICK = {"lost_after": 2, "chunk_documents": 50}


def write_corpus(path, count, marked=None, padding=0):
    """`marked` adds words to the texts of some rows. `padding` makes the file large."""
    rng = random.Random(count)
    with path.open("w") as file:
        for row in range(count):
            text = " ".join([*rng.choices(WORDS.split(), k=4), (marked or {}).get(row, "")])
            print(json.dumps({"id": f"d{row}", "text": text, "unused": " " * padding}), file=file)
    return path


def undisturbed(inputs, reading=None, **options):
    """The rows that the library gives in this process."""
    pipeline = Pipeline(Options(**options))
    return b"".join(to_lines(pipeline.run(batch)) for batch in read_documents(inputs, reading))


def rows(client, job):
    client.wait(job, timeout=240)  # The first on a machine compiles the kernels.
    return b"".join(client.download(job))


def waiting(client, job, words):
    return until(lambda: words in ((now := client.status(job))["waiting"] or "") and now)


def job_files(store, job):
    return [path for path in Path(store).rglob("*") if job["id"] in str(path) and path.is_file()]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class TrappedCluster(Cluster):
    """Its Python processes load traps/sitecustomize.py, so the product needs no test hook."""

    def __init__(self, folder, env=None, **settings):
        traps = {"PYTHONPATH": str(Path(__file__).with_name("traps")), "TRAPS": str(folder)}
        super().__init__(folder, traps | (env or {}), **QUICK | settings)

    @contextmanager
    def holding(self, step, chunk):
        """Stop that step at that chunk. Yields a function that waits for it, and gives its pid."""
        hold, reached = self.folder / f"hold-{step}-{chunk}", self.folder / f"held-{step}-{chunk}"
        hold.touch()
        try:
            yield lambda: int(until(lambda: reached.exists() and reached.read_text()))
        finally:
            hold.unlink()
            reached.unlink(missing_ok=True)
