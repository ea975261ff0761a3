"""The tables that come from the articles' running text: anchors, phrases and texts."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from topicwalk.pack.steps.derived_words import MAX_CHARACTERS
from topicwalk.pack.steps.titles import Titles
from topicwalk.sources.files import (
    TEXT,
    Advance,
    read_batches,
    read_whole,
    total_size,
    write_table,
    writing_batches,
    writing_table,
)
from topicwalk.sources.page_list import PageList
from topicwalk.sources.page_store import parts
from topicwalk.strings import Strings
from topicwalk.text.counting import count_pages

PARTITION_BYTES = 250 << 20
"""Of stored anchors that are counted in memory at once."""

_PHRASES_FILE = "phrases.arrow"
_ANCHORS = pa.schema({"phrase": TEXT, "row": pa.int32()})


def write_anchors(stores: list[Path], pages: PageList, folder: Path, advance: Advance) -> None:
    """Count each pair of phrase and page. The English Wikipedia has too many to hold them all."""
    files = parts(stores, "anchors")
    partitions = [folder / f"{n}.arrow" for n in range(total_size(files) // PARTITION_BYTES + 1)]
    with ExitStack() as stack:
        writers = [stack.enter_context(writing_batches(path, _ANCHORS)) for path in partitions]
        for batch in read_batches(files, advance):
            rows = pages.find(batch["target"])
            for number, write in enumerate(writers):
                wanted = (rows >= 0) & (rows % len(writers) == number)
                write(batch["phrase"].filter(wanted), rows[wanted])
    with (
        writing_table(folder, "anchors") as write,
        writing_batches(folder / _PHRASES_FILE, pa.schema({"phrase": TEXT})) as keep_phrases,
    ):
        for path in partitions:
            pairs = read_whole([path], _ANCHORS).group_by(["phrase", "row"], use_threads=False)
            counts = pairs.aggregate([([], "count_all")])
            write(counts["phrase"], pages.titles(counts["row"]), counts["count_all"])
            keep_phrases(counts["phrase"])
            path.unlink()


def write_phrases(
    stores: list[Path], pages: PageList, anchors: Path, folder: Path, advance: Advance
) -> None:
    """Count titles too: how often "The" occurs unlinked is what keeps it from being linked."""
    distinct = Titles()
    for batch in read_batches([anchors / _PHRASES_FILE]):
        distinct.add(Strings.from_arrow(batch["phrase"]))
    for _, titles in pages.linkable():
        distinct.add(titles)
    phrases = distinct.strings()
    del distinct

    def texts() -> Iterator[Strings]:
        for batch in read_batches(parts(stores, "texts"), advance):
            write_lead(batch["title"], pc.utf8_slice_codeunits(batch["text"], 0, MAX_CHARACTERS))
            yield Strings.from_arrow(batch["text"])

    with writing_table(folder, "texts") as write_lead:
        counts = count_pages(phrases, texts())
    write_table(folder, "phrases", phrases.to_arrow().filter(counts > 0), counts[counts > 0])
