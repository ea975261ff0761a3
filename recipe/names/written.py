"""Reads the model-written list of well-known names."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_FILE = Path(__file__).with_name("written.txt")
_KINDS = {"people": "person", "works": "work"}


class Written(NamedTuple):
    title: str
    redirects: list[str]
    phrases: list[str]
    categories: list[str]
    kind: str
    is_household_name: bool


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def written_names() -> Iterator[Written]:
    kind, categories = "", ""
    for line in _FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind, _, categories = line.strip("[]").rpartition(": ")
        elif line and not line.startswith("#"):
            for entry in line.split("  / "):
                titles, _, phrases = entry.partition(" | ")
                title, _, redirects = titles.partition(" = ")
                title = title.lstrip("*")
                yield Written(
                    title[0].upper() + title[1:],
                    _listed(redirects),
                    [*_listed(phrases), *[title] * title[0].islower()],
                    _listed(categories),
                    _KINDS.get(kind, ""),
                    entry.startswith("*"),
                )
