"""The concepts of a SKOS vocabulary, from its triples."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from topicwalk.errors import InputError

SKOS = "http://www.w3.org/2004/02/skos/core#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
RETIRED = "http://cv.iptc.org/newscodes/ikos/retired"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_TERMS = "http://purl.org/dc/terms/"
_EUROVOC = ("http://eurovoc.europa.eu/schema#", "http://publications.europa.eu/ontology/euvoc#")
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_ROLES = ("prefLabel", "altLabel", "hiddenLabel")
_NOTES = ("definition", "scopeNote")
_TEXTS = {f"{space}{role}": role for space in (SKOS, _XL) for role in (*_ROLES, *_NOTES)}
_TITLES = ("http://www.w3.org/2000/01/rdf-schema#label", f"{_TERMS}title")
_FORMS = (f"{_XL}literalForm", "http://www.w3.org/1999/02/22-rdf-syntax-ns#value")
# Each relation, and whether the predicate states it backwards.
_RELATIONS = {
    f"{SKOS}broader": ("parent", False),
    f"{SKOS}narrower": ("parent", True),
    f"{SKOS}topConceptOf": ("scheme", False),
    f"{SKOS}hasTopConcept": ("scheme", True),
    f"{_TERMS}isReplacedBy": ("successor", False),
    f"{_TERMS}replaces": ("successor", True),
    **{f"{space}domain": ("domain", False) for space in _EUROVOC},
}
_NOTATION = re.compile(r"^\d{2,4} +")  # As in EuroVoc's "0406 political framework".

_Text = tuple[str, str]  # And its language.


class Concept(NamedTuple):
    """`labels` start with the preferred one, and end with those of the concepts it has replaced."""

    name: str
    labels: list[str]
    description: str
    parents: list[str]


class Vocabulary:
    def __init__(self) -> None:
        self._concepts: set[str] = set()
        self._retired: set[str] = set()
        self._related: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._texts: dict[str, list[tuple[str, _Text | str]]] = defaultdict(list)
        self._forms: dict[str, _Text] = {}  # SKOS-XL makes each label a resource of its own.
        self._titles: dict[str, str] = {}

    def add(self, subject: str, predicate: str, value: Any) -> None:
        if role := _TEXTS.get(predicate):
            text = _text(value) if hasattr(value, "language") else value.value
            self._texts[subject].append((role, text))
        elif predicate in _RELATIONS:
            relation, backwards = _RELATIONS[predicate]
            first, second = (value.value, subject) if backwards else (subject, value.value)
            self._related[relation][first].add(second)
        elif predicate == TYPE and value.value == f"{SKOS}Concept":
            self._concepts.add(subject)
        elif predicate in _FORMS and hasattr(value, "language"):
            self._forms[subject] = _text(value)
        elif predicate in _TITLES and hasattr(value, "language"):
            if subject not in self._titles or _text(value)[1] == "en":
                self._titles[subject] = _text(value)[0]
        elif _retires(predicate, value):
            self._retired.add(subject)

    def concepts(self, wanted: str, files: str) -> tuple[dict[str, Concept], str]:
        """The live ones by IRI, in the `wanted` language or else English or the commonest one."""
        parents, successors = self._related["parent"], self._related["successor"]
        known = self._concepts.union(parents, *parents.values(), self._related["scheme"])
        known |= (groups := self._group(known))
        retired = self._retired | (successors.keys() - parents.keys())
        live = sorted(known - retired)
        if not live:
            raise InputError(
                f"{files}: zero SKOS concepts. Triples need skos:broader and prefLabel."
            )
        language = self._language(live, wanted, files)
        concepts = {}
        for iri in live:
            labels = self._in(language, iri, _ROLES)
            others = [text for _, text, _ in self._all(iri, _ROLES)]
            name = next(iter([*labels, *others]), self._titles.get(iri) or last_part(iri))
            if iri in groups:
                name = _NOTATION.sub("", name)
                labels = [name]
            above = _live(parents.get(iri, ()), retired, successors, parents) - {iri}
            description = " ".join(self._in(language, iri, _NOTES)[:1])
            concepts[iri] = Concept(name, labels, description, sorted(above & known))
        for iri in sorted(retired):
            for successor in _live([iri], retired, successors) & concepts.keys():
                labels = concepts[successor].labels
                labels += [text for text in self._in(language, iri, _ROLES) if text not in labels]
        return concepts, language

    def _group(self, concepts: set[str]) -> set[str]:
        """Where a vocabulary is made of several schemes, make them and their domains parents."""
        parents, schemes, domains = (self._related[each] for each in ("parent", "scheme", "domain"))
        above = {domain for each in domains.values() for domain in each}
        tops = {
            top: own for top, own in schemes.items() if not parents.get(top) and top not in above
        }
        sizes = Counter(scheme for own in tops.values() for scheme in own)
        groups = sizes.keys() & domains.keys() or {
            scheme
            for scheme, size in sizes.items()
            if size < len(tops) and (scheme in self._texts or scheme in self._titles)
        }
        if len(groups) < 2 and not domains:
            return set()
        for top, own in tops.items():
            parents[top] |= own & groups
        for member in domains.keys() & (groups | concepts):
            if not parents.get(member):
                parents[member] |= domains[member]
        return groups | above

    def _all(self, concept: str, roles: tuple[str, ...]) -> list[tuple[int, str, str]]:
        """Rank of the role, text and language; the preferred ones first."""
        found = []
        for role, each in self._texts.get(concept, ()):
            text, language = self._forms.get(each, ("", "")) if isinstance(each, str) else each
            if text and role in roles:
                found.append((roles.index(role), text, language))
        return sorted(found)

    def _in(self, language: str, concept: str, roles: tuple[str, ...]) -> list[str]:
        texts = self._all(concept, roles)
        return list(dict.fromkeys(text for _, text, tag in texts if tag in (language, "")))

    def _language(self, concepts: list[str], wanted: str, files: str) -> str:
        counts = Counter(label[2] for concept in concepts for label in self._all(concept, _ROLES))
        untagged = counts.pop("", 0)
        if wanted and _base(wanted) not in counts and counts and not untagged:
            raise MissingLanguage(
                f"{files}: no labels in {wanted!r}. "
                f"Choose --language from {', '.join(sorted(counts))}."
            )
        if wanted or not counts:
            return _base(wanted)
        commonest = max(sorted(counts), key=counts.__getitem__)
        return "en" if 2 * counts["en"] >= counts[commonest] else commonest


class MissingLanguage(InputError):
    """The vocabulary has no labels in the language that was asked for."""


def _retires(predicate: str, value: Any) -> bool:
    if predicate == _DEPRECATED:
        return value.value.lower() in ("true", "1")
    if predicate == f"{_EUROVOC[1]}status":
        return value.value.upper().endswith(("DEPRECATED", "RETIRED"))
    return predicate == RETIRED


def _live(start: Iterable[str], retired: set[str], *ways: dict[str, set[str]]) -> set[str]:
    """These concepts, each retired one replaced by where the first of the ways leads from it."""
    seen, waiting = set(start), list(start)
    while waiting:
        if (concept := waiting.pop()) in retired:
            new = next(filter(None, (way.get(concept) for way in ways)), set()) - seen
            seen |= new
            waiting += new
    return seen - retired


def _text(literal: Any) -> _Text:
    return " ".join(literal.value.split()), _base(literal.language or "")


def _base(language: str) -> str:
    return language.lower().partition("-")[0]


def last_part(iri: str) -> str:
    return iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2] or iri
