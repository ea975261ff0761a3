"""The coordinator's reading, against splits that answer in any order, get lost, and start anew."""

import random

import pytest

from topicwalk.documents.numbering import Extent
from topicwalk.documents.splitting import Section
from topicwalk_services.jobs.messages import Event
from topicwalk_services.jobs.reading import Reading
from topicwalk_services.jobs.records import Address, Progress, Split


def made_up_input(rng):
    """Its sections, each split's answer, and each chunk's address, number and earlier rows."""
    sections, answers, chunks, rows = [], {}, [], 0
    for index in range(rng.randrange(1, 8)):
        parts, has_ranges, ended = rng.choice([0, 0, 3, 50]), rng.random() < 0.5, None
        sections.append(Section(index, index + 1, 10, parts > 0))
        answers[Address(index)] = Split(parts=parts, has_ranges=has_ranges, finished=True)
        for address in [Address(index, part) for part in range(parts)] or [Address(index)]:
            extent = Extent(0 if has_ranges else address.part // 7, 1, rng.random() < 0.05)
            count, is_void = rng.randrange(3), extent.file == ended
            error = "a false start" if is_void else None
            answers[address] = Split(count, 5 * count, finished=True, error=error, extent=extent)
            if not is_void:
                chunks += [(address, number, rows) for number in range(count)]
                rows, ended = rows + 5 * count, extent.file if extent.ends_file else None
    return sections, answers, chunks


@pytest.mark.parametrize("seed", range(40))
def test_chunks_get_the_order_of_the_input(seed):
    rng = random.Random(seed)
    sections, answers, expected = made_up_input(rng)
    reading, got, size = Reading(sections, Progress()), [], rng.choice([1, 4])
    for turn in range(10_000):
        while split := reading.next_split(size, True, lambda _: True, 0):
            reading.start(split, f"{turn} {split.address}", "job")
        assert len(reading.flying) <= size
        if reading.state.finished:
            break
        ticket, split = rng.choice(list(reading.flying.items()))
        answer = Event(ticket, "done", split=answers[split.address])
        reading.apply(Event(ticket, "lost") if rng.random() < 0.1 else answer, 0)
        for chunk in range(len(got), reading.state.chunks):
            origin = reading.origin(chunk)
            got.append((origin.address, chunk - origin.cursor.batches, origin.cursor.documents))
        if rng.random() < 0.02:
            reading = Reading(sections, Progress(cursor=reading.checkpoint(len(got))))
    assert got == expected
    state = reading.state
    assert (state.finished, state.error, state.documents) == (True, None, 5 * len(expected))
