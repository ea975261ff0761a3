"""How much input is too much."""

from collections.abc import Callable

from topicwalk.errors import LimitError

MAX_DOCUMENT_BYTES = 64 << 20
MAX_ARCHIVE_DEPTH = 4  # A .tar.gz is two layers.
MAX_VALUE_DEPTH = 64
MAX_JSON_BRACKETS = 2_000_000
MAX_ELEMENT_DEPTH = 5_000
MAX_ROW_LINES = 2_000_000
MAX_COLUMNS = 100_000
MAX_HEADER_BYTES = 4 << 20
FREE_WORKBOOK_BYTES = 400 << 20
MAX_WORKBOOK_BYTES = 4 << 30
FREE_EXPANSION = 256 << 20
MAX_EXPANSION_RATIO = 200

TOO_LARGE = f"larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB for one document; split it"
TOO_WIDE = (
    f"the table is past the limit of {MAX_COLUMNS:,} columns, or its header past that of "
    f"{MAX_HEADER_BYTES >> 20} MiB"
)
TOO_DEEP = f"its elements are nested deeper than the limit of {MAX_ELEMENT_DEPTH:,} levels"


class Expansion:
    """Counts what one input unpacks to, over all its layers, against what was read of it."""

    def __init__(self, name: str, packed: Callable[[], int]) -> None:
        self._name = name
        self._packed = packed
        self._unpacked = 0

    def add(self, size: int) -> None:
        self._unpacked += size
        self.check(self._unpacked, self._packed())

    def check(self, unpacked: int, packed: int) -> None:
        """Also for the sizes that a file declares, so that it is refused before any work."""
        if unpacked > FREE_EXPANSION + MAX_EXPANSION_RATIO * packed:
            raise LimitError(
                f"{self._name}: expands past the limit of {FREE_EXPANSION >> 20} MiB plus "
                f"{MAX_EXPANSION_RATIO} times its own size; if you trust it, unpack it first, "
                "or save it as JSON Lines"
            )
