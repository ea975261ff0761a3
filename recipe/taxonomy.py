"""Reads the category graph in graph/*.txt.

A line is `Name [< Other parent; ...] [= alias; ...] | term, ...`, indented under its parent.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from topicwalk.starter.about import ROOT

GRAPH = Path(__file__).parent / "graph"


@dataclass(frozen=True)
class Category:
    name: str
    parents: tuple[str, ...]
    aliases: tuple[str, ...]
    terms: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


def read_categories(folder: Path = GRAPH) -> list[Category]:
    return [c for path in sorted(folder.glob("*.txt")) for c in _read_branch(path)]


def faults(categories: list[Category]) -> Iterator[str]:
    """What must be mended in the graph before tables are made from it."""
    names = {ROOT}
    for category in categories:
        if category.name in names:
            yield f"{category.name} is defined twice"
        names.add(category.name)
    for category in categories:
        for parent in category.parents:
            if parent not in names:
                yield f"{category.name} has the unknown parent {parent}"


def _read_branch(path: Path) -> Iterator[Category]:
    trail = [ROOT]
    for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
        depth = (len(line) - len(line.lstrip())) // 2
        head, _, terms = line.partition("|")
        head, _, aliases = head.partition("=")
        name, _, others = head.partition("<")
        trail[depth + 1 :] = [name.strip()]
        parents = _items(f"{trail[-2]};{others}", ";")
        yield Category(trail[-1], parents, _items(aliases, ";"), _items(terms, ","))


def _items(text: str, separator: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(separator)))))
