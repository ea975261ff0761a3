"""Vocabularies that are not published as RDF, read as the SKOS triples that they stand for."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from topicwalk.errors import InputError
from topicwalk.sources.skos import RETIRED, SKOS, TYPE

# IPTC's JSON names a JSON-LD context on the web, which is never fetched.
STARTS = {
    "iptc": re.compile(rb'(?:\xef\xbb\xbf)?\s*\{.*"conceptSet"\s*:', re.S),
    "annif": re.compile(rb"(?:\xef\xbb\xbf)?\s*<\w+:[^<>\s]*>\t+[^<\s\"](?![^\t\n]*\t[^\n]* \.\s)"),
}
_SUBJECT = re.compile(r"<([^<>\s]+)>\t+([^\t]*\S[^\t]*)(?:\t.*)?")


class _Value(NamedTuple):
    value: str
    language: str = ""


Triple = tuple[str, str, Any]


class _IptcConcept(msgspec.Struct, rename="camel"):
    uri: str
    qcode: str = ""
    pref_label: dict[str, str] = {}
    definition: dict[str, str] = {}
    broader: list[str] = []
    retired: str | None = None


class _IptcScheme(msgspec.Struct, rename="camel"):
    concept_set: list[_IptcConcept]


def _iptc(text: str, name: str) -> Iterator[Triple]:
    try:
        concepts = msgspec.json.decode(text, type=_IptcScheme).concept_set
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is cut off or not IPTC's JSON: {error}") from error
    uris = {concept.qcode: concept.uri for concept in concepts}
    for concept in concepts:
        yield concept.uri, TYPE, _Value(f"{SKOS}Concept")
        for role, texts in (("prefLabel", concept.pref_label), ("definition", concept.definition)):
            yield from ((concept.uri, SKOS + role, _Value(texts[tag], tag)) for tag in texts)
        for parent in concept.broader:
            yield concept.uri, f"{SKOS}broader", _Value(uris.get(parent, parent))
        if concept.retired:
            yield concept.uri, RETIRED, _Value(concept.retired)


def _annif(text: str, name: str) -> Iterator[Triple]:
    for number, line in enumerate(text.splitlines(), 1):
        if match := _SUBJECT.fullmatch(line.strip()):
            yield match[1], TYPE, _Value(f"{SKOS}Concept")
            yield match[1], f"{SKOS}prefLabel", _Value(match[2])
        elif line.strip() and not re.fullmatch(r"<\S+>", line.strip()):  # No label: retired.
            raise InputError(f"{name}, line {number}: a subject is <address>, a tab and its label")


READERS: dict[str, Callable[[str, str], Iterator[Triple]]] = {"iptc": _iptc, "annif": _annif}
