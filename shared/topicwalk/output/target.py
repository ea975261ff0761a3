"""Whatever would stop the writing of a file is found before any work is done."""

from pathlib import Path

from topicwalk.errors import OptionsError
from topicwalk.extras import require


def check_target(path: Path, format: str = "") -> None:
    """Give `format` if this process is to make the file, and so needs the library for it."""
    if path.is_dir():
        raise OptionsError(f"{path} is a folder: give -o the name of a file")
    if not path.resolve().parent.is_dir():
        raise OptionsError(f"there is no folder {path.parent}: make it first")
    if format == "xlsx":
        require("xlsxwriter", "documents")
