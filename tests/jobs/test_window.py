import random

import pytest

from topicwalk_services.jobs.messages import Piece
from topicwalk_services.jobs.window import TRIES, Window


@pytest.mark.parametrize("seed", range(40))
def test_every_document_is_done_once_and_only_poison_is_given_up(seed):
    rng = random.Random(seed)
    sizes = [rng.choice([1, 2, 17, 1000]) for _ in range(12)]
    poison = {(chunk, rng.randrange(sizes[chunk])) for chunk in rng.choices(range(12), k=4)}
    window, size, complete, crashes = Window(0), rng.randint(1, 6), {}, 0

    def documents(piece):
        return [(piece.chunk, row) for row in range(piece.start, piece.stop or sizes[piece.chunk])]

    now = 0
    while len(complete) < len(sizes):
        now += 1
        while piece := window.next_piece(0, len(sizes), size, now):
            window.flying[str(rng.random())] = piece
        assert len(window.flying) <= size
        if not window.flying:
            continue
        piece, luck = window.flying.pop(rng.choice(list(window.flying))), rng.random()
        if luck < 0.1:
            window.lost(piece)
        elif luck < 0.2:
            window.delayed(piece, "down", now)
        elif poison & set(documents(piece)) and not piece.give_up:
            crashes += 1
            assert window.crashed(piece, sizes[piece.chunk])
        elif parts := window.done(piece):
            assert piece.chunk not in complete
            complete[piece.chunk] = parts

    pieces = sorted(piece for parts in complete.values() for piece in parts)
    everything = [(chunk, row) for chunk, count in enumerate(sizes) for row in range(count)]
    assert [document for piece in pieces for document in documents(piece)] == everything
    assert {(piece.chunk, piece.start) for piece in pieces if piece.give_up} == poison
    assert crashes <= len(poison) * (3 + TRIES)
    assert not window.problems


def test_a_crash_without_the_document_blames_no_document():
    window, piece = Window(0), Piece(0, 4, 5, give_up=True)
    assert [window.crashed(piece, 10) for _ in range(TRIES)] == [True] * (TRIES - 1) + [False]
