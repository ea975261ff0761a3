"""Every checkpoint that 0.1.0 gave for some awkward inputs, with the ids of its chunks."""

import json
import lzma
import re
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from support.reading import source
from support.released_inputs import FINISHED, INPUTS, REFUSED
from topicwalk.documents import Checkpoint, ReadOptions
from topicwalk.errors import InputError
from topicwalk.files import streams
from topicwalk_services.annotator.migration import migrated
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.records import Plan, Split

CHUNKS = json.loads(lzma.decompress(Path(__file__).with_name("checkpoints.json.xz").read_bytes()))


def texts_after(case, chunks):
    plan = Plan("categories" if case == "articles" else "classify", {}, {}, 1 << 20, 4)
    sources, start = [source(*file) for file in INPUTS[case].items()], None
    if chunks:
        job = SimpleNamespace(
            ids=lambda chunk: CHUNKS[case][chunk][0], record=lambda: SimpleNamespace(plan=plan)
        )
        state = Split(chunks, checkpoint=CHUNKS[case][chunks - 1][1])
        state = migrated(job, state, sources, ReadOptions())
        start = msgspec.convert(state.checkpoint, Checkpoint)
    batches = list(kinds.read_chunks(plan, ReadOptions(), sources, start))
    texts = [text for batch, _ in batches for text in batch.texts]
    assert not (batches and start) or batches[-1][1].documents == start.documents + len(texts)
    return [json.loads(text)["title"] or "" for text in texts] if case == "articles" else texts


@pytest.mark.parametrize("block", [200, 1 << 20])
@pytest.mark.parametrize("case", FINISHED)
def test_the_rest_follows_without_a_gap_or_a_double(case, block, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    whole = texts_after(case, 0)
    had_no_row = case in ("null texts", "workbook", "articles")
    counted = [at for at, text in enumerate(whole) if re.search(r"<\d", text) or not had_no_row]
    assert len(counted) == CHUNKS[case][-1][1]["documents"] >= 30
    for chunks, (_, checkpoint) in enumerate(CHUNKS[case], 1):
        assert texts_after(case, chunks) == whole[counted[checkpoint["documents"] - 1] + 1 :]


@pytest.mark.parametrize("case", REFUSED)
def test_a_job_whose_place_is_in_doubt_fails(case):
    with pytest.raises(InputError, match=r"submit the job again|a quote is not closed"):
        texts_after(case, 1)
