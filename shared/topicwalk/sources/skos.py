"""A SKOS vocabulary as plain tables.

Each concept becomes a category, and an article in that category, which all its labels link to.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from topicwalk.errors import InputError
from topicwalk.sources.files import write_table
from topicwalk.sources.roots import ROOT_FILE

SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_ROLES = ("prefLabel", "altLabel", "hiddenLabel")
_LABELS = {f"{space}{role}": role for space in (SKOS, _XL) for role in _ROLES}
_ROOT = "All concepts"

_Label = tuple[str, str]  # Its text and language.


class Vocabulary:
    def __init__(self) -> None:
        self._concepts: set[str] = set()
        self._edges: set[tuple[str, str]] = set()
        self._labels: dict[str, list[tuple[str, _Label | str]]] = defaultdict(list)
        self._forms: dict[str, _Label] = {}  # SKOS-XL makes each label a resource of its own.

    def add(self, subject: str, predicate: str, value: Any) -> None:
        if role := _LABELS.get(predicate):
            label = _label(value) if hasattr(value, "language") else value.value
            self._labels[subject].append((role, label))
        elif predicate == f"{_XL}literalForm" and hasattr(value, "language"):
            self._forms[subject] = _label(value)
        elif predicate == f"{SKOS}broader":
            self._edges.add((subject, value.value))
        elif predicate == f"{SKOS}narrower":
            self._edges.add((value.value, subject))
        elif predicate == _TYPE and value.value == f"{SKOS}Concept":
            self._concepts.add(subject)

    def write_tables(self, folder: Path, wanted: str, files: str) -> str:
        """Use the labels in the `wanted` language, or else in English or the commonest one."""
        concepts = sorted(self._concepts.union(*self._edges))
        if not concepts:
            raise InputError(
                f"{files}: zero SKOS concepts. Triples need skos:broader and prefLabel."
            )
        language = self._language(concepts, wanted, files)
        labels = {concept: self._labels_in(concept, language) for concept in concepts}
        names = _distinct({concept: self._name(concept, language) for concept in concepts})
        edges = sorted((names[child], names[up]) for child, up in self._edges if child != up)
        tops = sorted(set(names.values()) - {child for child, _ in edges})
        if len(tops) > 1 or not edges:
            edges += [(top, _ROOT) for top in tops]
            tops = [_ROOT]
        for top in tops:
            (folder / ROOT_FILE).write_text(top, encoding="utf-8")
        pairs = [(label, names[concept]) for concept in concepts for label in labels[concept]]
        phrases, articles = [label for label, _ in pairs], [name for _, name in pairs]
        write_table(folder, "categories", *map(list, zip(*edges, strict=True)))
        write_table(folder, "articles", list(names.values()), list(names.values()))
        write_table(folder, "aliases", phrases, articles)
        # A thesaurus lists only terms that matter, so each counts as a link wherever it occurs.
        write_table(folder, "anchors", phrases, articles, [1] * len(pairs))
        write_table(folder, "phrases", phrases, [1] * len(pairs))
        return language

    def _all_labels(self, concept: str) -> list[tuple[str, str, str]]:
        """Role, text and language; the preferred ones first."""
        found = []
        for role, label in self._labels.get(concept, ()):
            text, language = self._forms.get(label, ("", "")) if isinstance(label, str) else label
            if text:
                found.append((role, text, language))
        return sorted(found, key=lambda label: (_ROLES.index(label[0]), label[1]))

    def _language(self, concepts: list[str], wanted: str, files: str) -> str:
        counts = Counter(label[2] for concept in concepts for label in self._all_labels(concept))
        untagged = counts.pop("", 0)
        if wanted and _base(wanted) not in counts and counts and not untagged:
            raise InputError(
                f"{files}: no labels in {wanted!r}. "
                f"Choose --language from {', '.join(sorted(counts))}."
            )
        if wanted or not counts:
            return _base(wanted)
        commonest = max(sorted(counts), key=counts.__getitem__)
        return "en" if 2 * counts["en"] >= counts[commonest] else commonest

    def _labels_in(self, concept: str, language: str) -> list[str]:
        labels = self._all_labels(concept)
        return list(dict.fromkeys(text for _, text, tag in labels if tag in (language, "")))

    def _name(self, concept: str, language: str) -> str:
        others = (text for _, text, _ in self._all_labels(concept))
        return next(iter([*self._labels_in(concept, language), *others]), _last_part(concept))


def _label(literal: Any) -> _Label:
    return " ".join(literal.value.split()), _base(literal.language or "")


def _base(language: str) -> str:
    return language.lower().partition("-")[0]


def _last_part(iri: str) -> str:
    return iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2] or iri


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """Concepts that share a label stay apart: each gets the end of its IRI, or all of it."""
    distinct = names
    for qualify in (_last_part, str):
        uses = Counter([*distinct.values(), _ROOT])
        distinct = {
            iri: name if uses[name] == 1 else f"{names[iri]} ({qualify(iri)})"
            for iri, name in distinct.items()
        }
    return distinct
