"""Writes the tables of articles."""

import re
from pathlib import Path

from recipe.anchors import Anchor
from recipe.names.catalogue import Catalogue, name_of
from recipe.names.phrases import PhraseMaker
from recipe.names.placement import Placed
from recipe.names.terms import Term
from recipe.names.written import Written
from recipe.tables import write_table
from recipe.vocabulary import FUNCTION_WORDS

_PERSON, _WORK = 0.6, 0.2  # The chances of the sections People and Arts that make one.
_JOINING = {"of", "the", "and", "for"}


def write_articles(
    folder: Path,
    catalogue: Catalogue,
    placed: Placed,
    core: list[Anchor],
    written: list[Written],
    terms: list[Term],
) -> None:
    former = {old: each.title for each in written for old in each.redirects}
    written = [each for each in written if each.categories]
    categories = dict(zip(catalogue.titles, placed.categories, strict=True))
    categories = {term.title: term.categories for term in terms} | categories
    categories |= {each.title: each.categories for each in written}
    chances = zip(catalogue.titles, placed.branches["People"], placed.branches["Arts"], strict=True)
    kinds = {title: _kind(title, *own, title in catalogue.sections) for title, *own in chances}
    kinds |= {each.title: each.kind for each in written}
    people = {title for title, kind in kinds.items() if kind == "person"}
    phrases = list(PhraseMaker(catalogue, categories, people, core, written, terms).rows())

    write_table(folder, "articles", [(t, c) for t, own in categories.items() for c in own])
    write_table(folder, "kinds", [(title, kind) for title, kind in kinds.items() if kind])
    write_table(folder, "anchors", [(phrase, *link) for phrase, _, own in phrases for link in own])
    write_table(folder, "phrases", [(phrase, pages) for phrase, pages, _ in phrases])
    redirects = {a.phrase[0].upper() + a.phrase[1:]: a.article for a in core if a.is_alias}
    redirects |= former
    named = {phrase.lower() for phrase, _, own in phrases if own}
    redirects |= {
        old: new
        for old, new in catalogue.redirects.items()
        if old.lower() in named and not old.startswith("The ")
    }
    rows = [
        pair for pair in redirects.items() if pair[0] not in categories and pair[1] in categories
    ]
    write_table(folder, "redirects", sorted(rows))


def _kind(title: str, person: float, arts: float, is_vital: bool) -> str:
    """A title such as "No Way Out" is taken for a work's, so that in lower case it is no link."""
    words = name_of(title).split()
    is_saying = any(word.lower() in FUNCTION_WORDS - _JOINING and len(word) > 1 for word in words)
    if words[0] in ("The", "A", "An"):
        return "work"
    if is_vital:
        is_saying = False
    elif len(words) not in (2, 3) or re.search(r"\d|\b[a-z]{4}", " ".join(words)):
        person = 0
    if person >= _PERSON and not is_saying:
        return "person"
    is_titled = len(words) > 1 and words[-1][0].isupper()
    return "work" if is_titled and (is_saying or arts >= _WORK) else ""
