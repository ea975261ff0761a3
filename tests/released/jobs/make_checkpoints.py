"""Writes checkpoints.json.xz. Run it with the source of 0.1.0 on the path, and tests/ after it."""

import json
import lzma
from pathlib import Path

import msgspec

from support.reading import source
from support.released_inputs import CHUNK_ROWS, INPUTS
from topicwalk import __version__
from topicwalk.articles import kinds as articles
from topicwalk.documents import read_batches
from topicwalk.files import streams

assert __version__ == "0.1.0"
streams.BLOCK_BYTES = 300  # So that small files have anchors in the middle.
found = {}
for case, files in INPUTS.items():
    sources = [source(*file) for file in files.items()]
    sizes = {"max_bytes": 1 << 20, "max_documents": CHUNK_ROWS}
    if case.startswith("articles"):
        batches = articles.read_batches(articles.KINDS["categories"](), sources, **sizes)
    else:
        batches = read_batches(sources, **sizes)
    found[case] = [(batch.ids.to_list(), msgspec.to_builtins(after)) for batch, after in batches]
Path(__file__).with_name("checkpoints.json.xz").write_bytes(
    lzma.compress(json.dumps(found).encode())
)
