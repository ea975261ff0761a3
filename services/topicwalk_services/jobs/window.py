"""Which pieces of a job to send next. It does no input or output, and holds a bounded amount."""

from collections import Counter
from itertools import pairwise

from topicwalk_services.jobs.messages import Piece

TRIES = 3
_PIECES = 16  # Every crash takes seconds to notice, so halving would take too many rounds.
_LEAD = 5_000  # How many chunks may be started beyond the first unfinished one.
_LONGEST_PAUSE = 10.0


def pause_after(delays: int) -> float:
    return min(0.25 * 2 ** min(delays, 10), _LONGEST_PAUSE)


class Window:
    def __init__(self, first_chunk: int) -> None:
        self.flying: dict[str, Piece] = {}
        self.problems: dict[Piece, str] = {}
        self._next_chunk = first_chunk
        self._again: dict[Piece, float] = {}  # With the time from which it may be sent.
        self._delays: Counter[Piece] = Counter()
        self._crashes: Counter[Piece] = Counter()
        self._finished_pieces: dict[int, list[Piece]] = {}

    def next_piece(self, finished: int, available: int, size: int, now: float) -> Piece | None:
        """`finished` and `available` count chunks. The caller adds the piece to `flying`."""
        if len(self.flying) >= size:
            return None
        if due := [piece for piece, time in self._again.items() if time <= now]:
            piece = min(due)
            del self._again[piece]
            return piece
        full = len(self.flying) + len(self._again) >= size
        if full or self._next_chunk >= min(available, finished + _LEAD):
            return None
        self._next_chunk += 1
        return Piece(self._next_chunk - 1)

    def unsent(self, available: int) -> int:
        return available - self._next_chunk

    def done(self, piece: Piece) -> list[Piece]:
        """When this completes a chunk, return the pieces that make it up."""
        self._forget(piece)
        self._finished_pieces.setdefault(piece.chunk, []).append(piece)
        if any(other.chunk == piece.chunk for other in (*self.flying.values(), *self._again)):
            return []
        return self._finished_pieces.pop(piece.chunk)

    def lost(self, piece: Piece) -> None:
        self._again[piece] = 0.0

    def delayed(self, piece: Piece, problem: str, now: float) -> None:
        self._delays[piece] += 1
        self._again[piece] = now + pause_after(self._delays[piece])
        self.problems[piece] = problem

    def crashed(self, piece: Piece, chunk_size: int) -> bool:
        """Narrow the piece down to the guilty document. False if no document can be to blame."""
        start, stop = piece.start, piece.stop or chunk_size
        self._crashes[piece] += 1
        if stop - start > 1:
            bounds = sorted({start + (stop - start) * n // _PIECES for n in range(_PIECES + 1)})
            successors = [Piece(piece.chunk, low, high) for low, high in pairwise(bounds)]
        elif self._crashes[piece] < TRIES:
            self.lost(piece)
            return True
        elif piece.give_up:
            return False
        else:
            successors = [Piece(piece.chunk, start, stop, give_up=True)]
        self._forget(piece)
        self._again.update(dict.fromkeys(successors, 0.0))
        return True

    def _forget(self, piece: Piece) -> None:
        for notes in (self.problems, self._delays, self._crashes):
            notes.pop(piece, None)
