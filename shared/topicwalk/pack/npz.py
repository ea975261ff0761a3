"""Columns of numbers and of words in NumPy's zip format, for the tables that the package ships."""

import os
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_END_BYTES = 512


def save_columns(path: Path, columns: Mapping[str, Any], tight: bool = False) -> None:
    """The same bytes for the same columns. A `tight` file is smaller, and slower to read."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, column in columns.items():
            if isinstance(column, list):
                column = np.frombuffer("\n".join(column).encode(), np.uint8)
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_LZMA if tight else zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, column)


def load_columns(path: Path, texts: Collection[str]) -> dict[str, Any]:
    """The columns named in `texts` are lists of words."""
    with np.load(path) as arrays:
        return {
            name: column.tobytes().decode().splitlines() if name in texts else column
            for name, column in arrays.items()
        }


def checksums(path: Path) -> bytes:
    """The end of a zip or gzip file, where the checksums of all its content are."""
    with path.open("rb") as file:
        file.seek(-_END_BYTES, os.SEEK_END)
        return file.read()
