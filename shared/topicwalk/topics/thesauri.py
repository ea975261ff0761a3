"""A thesaurus as the entries of a topics file: from a published file, or from a pack."""

import textwrap
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from topicwalk.errors import InputError, PackError, TopicError
from topicwalk.options import MAX_LEVELS, MAX_TOPICS, MAX_TREE_TOPICS, STARTER
from topicwalk.pack import Pack, open_pack
from topicwalk.strings import Strings
from topicwalk.text.lexicon import MAX_PHRASE_TOKENS, tokenize
from topicwalk.topics.definitions import (
    MAX_DESCRIPTION_LENGTH,
    MAX_NAME_LENGTH,
    Definition,
    Members,
    TopicList,
)
from topicwalk.topics.tree import Tree


def read_thesaurus(
    path: Path, head: bytes, pack: str | Path, most_bytes: int
) -> list[dict[str, Any]] | None:
    """None if the file is none. Its labels are read in the pack's language, if it has that."""
    from topicwalk.sources import rdf, skos

    if not (file := rdf.recognise(path, head)):
        return None
    vocabulary = skos.Vocabulary()
    try:
        for triple in rdf.triples(file, lambda size: None, most_bytes):
            vocabulary.add(*triple)
        try:
            concepts, _ = vocabulary.concepts(_language(pack), str(path))
        except skos.MissingLanguage:
            concepts, _ = vocabulary.concepts("", str(path))
    except InputError as error:
        raise TopicError(str(error)) from error
    return [
        {
            "id": iri,
            "name": _cut(concept.name, MAX_NAME_LENGTH),
            "parents": concept.parents,
            "labels": _labels(concept.labels, concept.name),
            "description": _cut(concept.description, MAX_DESCRIPTION_LENGTH),
        }
        for iri, concept in concepts.items()
    ]


def _language(pack: str | Path) -> str:
    try:
        return "en" if pack == STARTER else open_pack(pack).manifest.language
    except PackError:  # It may be a server's.
        return ""


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else textwrap.shorten(text, length, placeholder="")


def _labels(labels: list[str], name: str) -> list[str]:
    return [label for label in labels if label != name and len(label) <= MAX_NAME_LENGTH]


def is_taxonomy(pack: Pack) -> bool:
    """Whether the names of its categories are all that it has of its own."""
    bare = not pack.manifest.articles and not pack.word_mass[: len(pack.categories)].any()
    return bare or "concepts.ids.data" in pack.arrays


def pack_tree(pack: Pack, depth: int | None) -> TopicList:
    """The pack's categories, with rows that stop at the top level unless `depth` is given.

    Levels below the depth are evidence, and in a large pack they are that only through its graph.
    """
    wanted = 1 if depth is None else depth or MAX_LEVELS
    places: dict[int, int] = {}
    parents: list[list[int]] = []
    rank = [pack.root]
    for level in range(1, MAX_LEVELS + 1):
        below = {child for category in rank for child in pack.children.row(category).tolist()}
        new = [c for c in below - places.keys() - {pack.root} if not pack.maintenance[c]]
        rank, size = sorted(new, key=pack.categories.__getitem__), len(places) + len(new)
        if not rank or (level > wanted and (size > MAX_TOPICS or not is_taxonomy(pack))):
            break
        if size > MAX_TREE_TOPICS:
            raise TopicError(
                f"down to level {level}, the pack {pack.name!r} has more than "
                f"{MAX_TREE_TOPICS:,} categories: choose a smaller depth, or name topics"
            )
        parents += [[places[p] for p in pack.parents.row(c).tolist() if p in places] for c in rank]
        places |= {category: at for at, category in enumerate(rank, len(places))}
    if not places:
        raise TopicError(
            f"the root {pack.manifest.root!r} of the pack {pack.name!r} has 0 subcategories: name "
            "topics with --topic, or build the pack with another --root"
        )
    names, labels = [pack.categories[category] for category in places], _aliases(pack, places)
    ids = descriptions = [""] * len(names)
    if "concepts.ids.data" in pack.arrays:
        columns = (pack.arrays.strings(f"concepts.{name}") for name in ("ids", "descriptions"))
        ids, descriptions = ([column[category] for category in places] for column in columns)
    # A thesaurus's articles only repeat its labels, which the topics read better in their place.
    repeated = "concepts.ids.data" in pack.arrays and pack.vectors.dimensions
    repeated = repeated and pack.manifest.articles <= len(pack.categories)
    whole = [repeated and places.keys() >= set(pack.children.row(c).tolist()) for c in places]
    topics = [
        Definition(
            name,
            Members([] if is_whole else [name]),
            optional=True,
            description=said,
            labels=_labels(own, name),
        )
        for name, said, own, is_whole in zip(names, descriptions, labels, whole, strict=True)
    ]
    return TopicList(topics, tree=Tree(names, ids, parents, depth=1))


def _aliases(pack: Pack, places: dict[int, int]) -> list[list[str]]:
    labels: list[list[str]] = [[] for _ in places]
    for alias, category in enumerate(pack.alias_targets.tolist()):
        if category in places:
            labels[places[category]].append(pack.aliases[alias])
    return labels


def name_the_unreachable(topics: list[Definition], pack: Pack) -> None:
    """A category with no article or word anywhere below it gets the names below it as keywords."""
    for topic in (topic for topic in topics if topic.optional):
        seen = {pack.categories.find(topic.name)}
        rank = list(seen)
        while rank and not (pack.article_mass[rank].any() or pack.word_mass[rank].any()):
            rank = list(set(pack.children.take(np.array(rank)).targets.tolist()) - seen)
            seen.update(rank)
        if not rank:
            names = [pack.categories[category] for category in sorted(seen)[:MAX_TOPICS]]
            lengths = tokenize(Strings.from_list(names), pack.alphabet).lengths
            topic.include.keywords = list(
                compress(names, (lengths > 0) & (lengths <= MAX_PHRASE_TOKENS))
            )
