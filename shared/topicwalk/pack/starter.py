"""The starter pack, compiled from the tables in the package on first use."""

import contextlib
import hashlib
import logging
import unicodedata
from pathlib import Path

from topicwalk import __version__
from topicwalk.errors import PackError
from topicwalk.options import STARTER
from topicwalk.pack import vectors
from topicwalk.pack.folders import pack_folder
from topicwalk.pack.npz import checksums
from topicwalk.pack.pack import Pack
from topicwalk.pack.vectors import VectorTable
from topicwalk.starter import about

TABLES = Path(about.__file__).with_name("tables")


def open_starter() -> Pack:
    recipe = _recipe()
    return _compiled(recipe) or _compile(recipe)


def _recipe() -> str:
    """Changes whenever a new compilation could differ."""
    digest = hashlib.sha256(f"{__version__} {unicodedata.unidata_version}".encode())
    for path in sorted(TABLES.glob("*z")):
        digest.update(checksums(path))
    return digest.hexdigest()[:16]


def _compiled(recipe: str) -> Pack | None:
    with contextlib.suppress(FileNotFoundError, PackError):
        pack = Pack(pack_folder(STARTER))
        if pack.manifest.recipe == recipe:
            return pack
    return None


def _compile(recipe: str) -> Pack:
    from topicwalk.pack.writing import building

    with building(STARTER) as folder:
        if pack := _compiled(recipe):  # Another process was first.
            return pack
        logging.getLogger(__name__).info("Compiling the starter pack. This happens only once.")
        return compile_tables(TABLES, folder, recipe)


def compile_tables(tables: Path, folder: Path, recipe: str = "") -> Pack:
    from topicwalk.pack.writing import Origin, write_pack

    origin = Origin("en", about.SOURCE, "", list(about.NOTES), recipe)
    return write_pack(tables, folder, origin, about.ROOT, VectorTable.load(tables / vectors.FILE))
