"""Row and line numbers for parts that are read before it is known what precedes them.

In a part's documents, an id that should be the row's number is empty, and lines are counted from
`FAR`, which no file reaches. A `Cursor` that has passed the earlier parts puts both right.
"""

import dataclasses
import re

import msgspec
from msgspec.structs import replace

from topicwalk.batch import Documents
from topicwalk.strings import Strings

FAR = 7 * 10**17
_FAR_NUMBER = re.compile(r"(?<=[a-z] )70000\d{13}\b")


class Extent(msgspec.Struct, omit_defaults=True):
    """What a part took up of the `file`th file of its section. Reading it fills this in.

    `passed` counts its lines or rows. After one that `ends_file`, the file's other parts are void.
    `line_ids` says that the ids are numbers of lines.
    """

    file: int = 0
    passed: int = 0
    ends_file: bool = False
    line_ids: bool = False


class Cursor(msgspec.Struct, frozen=True, omit_defaults=True):
    """The start of a part, and what lies before it: in all, and `earlier` in the latest file."""

    section: int = 0
    part: int = 0
    batches: int = 0
    documents: int = 0
    earlier: Extent = msgspec.field(default_factory=Extent)

    def is_void(self, extent: Extent) -> bool:
        return self.earlier.ends_file and self.earlier.file == extent.file

    def after(self, extent: Extent, batches: int, documents: int) -> "Cursor":
        if self.is_void(extent):
            return replace(self, part=self.part + 1)
        earlier = replace(extent, passed=self._passed(extent) + extent.passed)
        totals = self.batches + batches, self.documents + documents
        return Cursor(self.section, self.part + 1, *totals, earlier)

    def next_section(self) -> "Cursor":
        return Cursor(self.section + 1, 0, self.batches, self.documents)

    def _passed(self, extent: Extent) -> int:
        return self.earlier.passed if self.earlier.file == extent.file else 0

    def message(self, message: str, extent: Extent) -> str:
        shift = self._passed(extent) - FAR
        return _FAR_NUMBER.sub(lambda number: str(int(number[0]) + shift), message)

    def numbered(self, documents: Documents, before: int, extent: Extent) -> Documents:
        """`before` counts the part's documents before these."""
        ids, first = documents.ids, self.documents + before + 1
        if extent.line_ids:
            shift = self._passed(extent) - FAR  # The row for a fault has the name of its file.
            ids = Strings.from_list(str(int(n) + shift) if _is_far(n) else n for n in ids)
        elif not len(ids.data):
            ids = Strings.from_list(map(str, range(first, first + len(ids))))
        elif not ids.lengths().all():
            ids = Strings.from_list(id_ or str(number) for number, id_ in enumerate(ids, first))
        errors = {row: self.message(error, extent) for row, error in documents.errors.items()}
        return dataclasses.replace(documents, ids=ids, errors=errors)


def _is_far(text: str) -> bool:
    return len(text) == 18 and text.startswith("70000") and text.isdecimal()
