"""Batches of documents whose boundaries depend only on the input, with checkpoints."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

import msgspec
import numpy as np

from topicwalk.batch import Documents
from topicwalk.documents.columns import Fields
from topicwalk.documents.fields import to_documents
from topicwalk.documents.inputs import Inputs, list_sources
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.reader import Anchor, Note, Piece, Walk
from topicwalk.errors import InputError
from topicwalk.strings import Strings

BATCH_BYTES = 4 << 20
BATCH_DOCUMENTS = 20_000

Convert = Callable[[Piece, int], Documents]


class Checkpoint(msgspec.Struct, frozen=True):
    """Where the next batch starts: `skip` documents after `anchor`, and `documents` in all."""

    documents: int = 0
    bytes_read: int = 0
    anchor: Anchor = Anchor()
    skip: int = 0


def read_documents(
    inputs: Inputs, options: ReadOptions | None = None, *, note: Note | None = None
) -> Iterator[Documents]:
    return (documents for documents, _ in read_batches(inputs, options, note=note))


def read_batches(
    inputs: Inputs,
    options: ReadOptions | None = None,
    *,
    max_bytes: int = BATCH_BYTES,
    max_documents: int = BATCH_DOCUMENTS,
    start: Checkpoint | None = None,
    note: Note | None = None,
    convert: Convert | None = None,
) -> Iterator[tuple[Documents, Checkpoint]]:
    """Each batch is as long as the bounds allow. A document over `max_bytes` is a batch by itself.

    Given the checkpoint that came with a batch, the same call yields the batches after it.
    `convert` is for records that are no texts: it gets a piece, and the number of the first.
    """
    options = options or ReadOptions()
    walk = Walk(list_sources(inputs), options, note, documents=convert is None)
    runs = runs_after(walk, options, start or Checkpoint(), convert)
    yield from batched(runs, max_bytes, max_documents)


def batched(
    runs: Iterator[tuple[Documents, Checkpoint]], max_bytes: int, max_documents: int
) -> Iterator[tuple[Documents, Checkpoint]]:
    """From runs with the checkpoint before each, to batches with the one after."""
    held: list[Documents] = []
    count = size = 0
    after = Checkpoint()
    try:
        for documents, before in runs:
            ends = np.concatenate([[0], np.cumsum(_sizes(documents))])
            first = 0
            while first < len(documents):
                fitting = int(np.searchsorted(ends, ends[first] + max_bytes - size, "right")) - 1
                last = min(max(fitting, first + (count == 0)), first + max_documents - count)
                if last > first:
                    held.append(documents.slice(first, last))
                    count, size = count + last - first, size + int(ends[last] - ends[first])
                    after, first = _advanced(before, last), last
                if last < len(documents) or count == max_documents:
                    yield _joined(held), after
                    held, count, size = [], 0, 0
    except InputError:
        if held:
            yield _joined(held), after
        raise
    if held:
        yield _joined(held), after


def runs_after(
    walk: Walk, options: ReadOptions, start: Checkpoint, convert: Convert | None
) -> Iterator[tuple[Documents, Checkpoint]]:
    """The documents after `start`, each run with the checkpoint just before it."""
    here = Checkpoint(start.documents - start.skip, start.bytes_read, start.anchor)
    for piece in walk.pieces(start.anchor):
        anchor, skip = (piece.anchor, 0) if piece.anchor else (here.anchor, here.skip)
        here = Checkpoint(here.documents, piece.bytes_read, anchor, skip)
        converted = convert(piece, here.documents + 1) if convert else None
        count = len(piece.records.rows if converted is None else converted)
        done = max(start.documents - here.documents, 0)
        if done < count:
            documents = converted or texts_of(piece, options, here.documents + 1)
            yield documents.slice(done, count), _advanced(here, done)
        here = _advanced(here, count)


def texts_of(piece: Piece, options: ReadOptions, first_number: int | None) -> Documents:
    fields = piece.fields or Fields(options.text_fields or ("text",), None, options.keep)
    documents = to_documents(piece.records, fields, options.keep, piece.file, first_number)
    if piece.alone or not piece.records.unit:
        return documents
    errors = {row: f"{piece.file}: {message}" for row, message in documents.errors.items()}
    return replace(documents, errors=errors)


def _advanced(checkpoint: Checkpoint, count: int) -> Checkpoint:
    return msgspec.structs.replace(
        checkpoint, documents=checkpoint.documents + count, skip=checkpoint.skip + count
    )


def _sizes(documents: Documents) -> np.ndarray:
    sizes = documents.texts.lengths() + documents.ids.lengths()
    for values in documents.kept.values():
        sizes += [len(msgspec.json.encode(value)) for value in values]
    return sizes


def _joined(parts: list[Documents]) -> Documents:
    if len(parts) == 1:
        return parts[0]
    firsts = accumulate(map(len, parts), initial=0)
    return Documents(
        Strings.concatenate(part.ids for part in parts),
        Strings.concatenate(part.texts for part in parts),
        {
            first + row: message
            for first, part in zip(firsts, parts, strict=False)
            for row, message in part.errors.items()
        },
        {name: [value for part in parts for value in part.kept[name]] for name in parts[0].kept},
    )
