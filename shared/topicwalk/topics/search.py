"""Finding categories by a part of their name, or by a misspelt one."""

import difflib

import msgspec
import numpy as np

from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.titles import category_title

_SPELLING_CANDIDATES = 20_000
_CLOSE = 0.7


class Match(msgspec.Struct):
    name: str
    parents: list[str]
    subcategories: int


def search_categories(pack: Pack, query: str, limit: int = 20) -> list[Match]:
    """Names and aliases that hold the query, best first; failing those, names close to it."""
    graph, query = pack.graph, category_title(query)
    found = _containing(graph.own, query, limit)
    found += [
        (rank, len(graph.own) + at) for rank, at in _containing(graph.inherited, query, limit)
    ]
    found += [
        (rank + 1, int(pack.alias_targets[at]))
        for rank, at in _containing(pack.aliases, query, limit)
    ]
    ids = [category for _, category in sorted(found)] or _spelled_like(pack, query, limit)
    matches: dict[str, Match] = {}
    for category in ids:
        name = graph.name(category)
        if name not in matches and not graph.maintenance[category]:
            parents = [graph.name(parent) for parent in graph.parents.row(category).tolist()]
            matches[name] = Match(name, parents, len(graph.children.row(category)))
    return list(matches.values())[:limit]


def suggestions(pack: Pack, name: str) -> str:
    """The end of a message about a name that was not found."""
    queries = dict.fromkeys([name, *sorted(name.split(), key=len, reverse=True)[:2]])
    close = [pack.graph.name(category) for category in _spelled_like(pack, category_title(name), 2)]
    close += [match.name for query in queries for match in search_categories(pack, query, 3)]
    hint = "'topicwalk topics search' finds categories, and a topics file can give keywords"
    offers = ", ".join(map(repr, list(dict.fromkeys(close))[:5]))
    return f"Did you mean {offers}? {hint}" if close else hint


def _containing(names: Strings, query: str, limit: int) -> list[tuple[int, int]]:
    """(rank, id): shorter names first, and a match at the start of a word before any other."""
    import pyarrow.compute as pc

    if not query or not len(names):
        return []
    places = pc.find_substring(names.to_arrow(), Strings.from_list([query])[0], ignore_case=True)
    ids = np.flatnonzero(places.to_numpy() >= 0)
    inside = places.to_numpy()[ids]
    mid_word = (inside > 0) & (names.data[names.offsets[ids] + inside - 1] != ord(" "))
    ranks = names.lengths()[ids] + 1000 * mid_word
    best = np.argsort(ranks, kind="stable")[: 2 * limit]
    return list(zip(ranks[best].tolist(), ids[best].tolist(), strict=True))


def _spelled_like(pack: Pack, query: str, limit: int) -> list[int]:
    """Swapped letters come first: in a short name they leave too little else in common."""
    graph, query = pack.graph, query.casefold()
    broadest = np.argsort(-graph.children.lengths(), kind="stable")[:_SPELLING_CANDIDATES]
    topical = broadest[~graph.maintenance[broadest]].tolist()
    ids = {graph.name(category).casefold(): category for category in topical}
    swaps = (query[:n] + query[n + 1] + query[n] + query[n + 2 :] for n in range(len(query) - 1))
    close = [
        *filter(ids.__contains__, swaps),
        *difflib.get_close_matches(query, ids, limit, _CLOSE),
    ]
    return [ids[name] for name in dict.fromkeys(close)]
