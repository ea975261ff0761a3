"""Small packs, made from rows."""

import tempfile
from pathlib import Path

from topicwalk.pack.build import build_pack
from topicwalk.pack.tables import COLUMNS


def write_tables(folder, **tables):
    """`write_tables(folder, categories=[("Physics", "Science")], hidden=["Stubs"])`"""
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        lines = [COLUMNS[name], *([row] if isinstance(row, str) else row for row in rows)]
        text = "".join("\t".join(map(str, line)) + "\n" for line in lines)
        (folder / f"{name}.tsv").write_text(text, encoding="utf-8")
    return folder


def make_pack(tmp_path, *, name=None, root=None, language="en", inherit=False, **tables):
    """Build a pack under a new name, which is `pack.name`."""
    folder = write_tables(Path(tempfile.mkdtemp(prefix="pack", dir=tmp_path)), **tables)
    return build_pack(folder, name or folder.name, root=root, language=language, inherit=inherit)
