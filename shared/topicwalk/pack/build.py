"""The one builder, from plain tables to a pack."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from topicwalk.errors import PackError
from topicwalk.language_codes import known_code
from topicwalk.options import STARTER
from topicwalk.pack.home import open_pack
from topicwalk.pack.pack import Pack
from topicwalk.pack.writing import Origin, Progress, building, write_pack


def build_pack(
    tables: Path,
    name: str,
    *,
    root: str | None = None,
    language: str = "en",
    source: str = "",
    date: str = "",
    notes: Sequence[str] = (),
    inherit: bool = True,
    min_reach: float = 0.0,
    progress: Progress | None = None,
) -> Pack:
    """Build the pack `name`. One of that name stays whole until the new one is.

    A pack in a language that the starter reads takes over its vocabulary, unless `inherit` is
    false. The build is refused if less than the share `min_reach` of the categories, or of their
    articles, reaches the root.
    """
    if name.lower() == STARTER:
        raise PackError(f"the name {STARTER!r} is taken by the built-in pack: choose another")
    language = language.lower()
    origin = Origin(language, source or "tables", date or str(datetime.date.today()), list(notes))
    starter = open_pack(STARTER) if inherit and known_code(language) else None
    if starter:
        origin.recipe = starter.manifest.recipe
        origin.notes.append("It includes the starter pack's model-labelled vocabulary.")
    with building(name) as folder:
        return write_pack(Path(tables), folder, origin, root, starter, min_reach, progress)
