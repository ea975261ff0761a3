"""A vocabulary's concepts as plain tables.

Each concept becomes a category, and an article in that category, which all its labels link to.
"""

from collections import Counter
from pathlib import Path

from topicwalk.sources.files import write_table
from topicwalk.sources.roots import ROOT_FILE
from topicwalk.sources.skos import Concept, last_part
from topicwalk.text.labels import is_abbreviation, label_forms

_ROOT = "All concepts"
_UNLINKED_PAGES = 1_000  # So many pages without a link keep a spelling from ever being one.


def write_tables(concepts: dict[str, Concept], language: str, folder: Path) -> None:
    names = _distinct({iri: concept.name for iri, concept in concepts.items()})
    edges = sorted((names[iri], names[up]) for iri in concepts for up in concepts[iri].parents)
    tops = sorted(set(names.values()) - {child for child, _ in edges})
    if len(tops) > 1 or not edges:
        edges += [(top, _ROOT) for top in tops]
        tops = [_ROOT]
    for top in tops:
        (folder / ROOT_FILE).write_text(top, encoding="utf-8")
    titles = list(names.values())
    write_table(folder, "categories", *_columns(edges))
    write_table(folder, "articles", titles, titles)
    descriptions = [concept.description for concept in concepts.values()]
    write_table(folder, "concepts", titles, list(concepts), descriptions)
    labels = [(label, names[iri]) for iri in concepts for label in concepts[iri].labels]
    write_table(folder, "aliases", *_columns(labels))

    phrases, articles = _columns(labels + _other_forms(labels, language in ("en", "")))
    # A thesaurus lists only terms that matter, so each counts as a link wherever it occurs.
    write_table(folder, "anchors", phrases, articles, [1] * len(phrases))
    spelled = {phrase.lower() for phrase in phrases if not is_abbreviation(phrase)}
    lower = sorted({phrase.lower() for phrase in phrases} - spelled)
    pages = [1] * len(phrases) + [_UNLINKED_PAGES] * len(lower)
    write_table(folder, "phrases", phrases + lower, pages)


def _columns(pairs: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    return [first for first, _ in pairs], [second for _, second in pairs]


def _other_forms(labels: list[tuple[str, str]], english: bool) -> list[tuple[str, str]]:
    """A form that is some concept's label as it stands is left to that concept."""
    taken = {label.casefold() for label, _ in labels}
    forms = ((form, name) for label, name in labels for form in label_forms(label, english))
    return list(dict.fromkeys(pair for pair in forms if pair[0].casefold() not in taken))


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """Concepts that share a label stay apart: each gets the end of its IRI, or all of it."""
    distinct = names
    for qualify in (last_part, str):
        uses = Counter([*distinct.values(), _ROOT])
        distinct = {
            iri: name if uses[name] == 1 else f"{names[iri]} ({qualify(iri)})"
            for iri, name in distinct.items()
        }
    return distinct
