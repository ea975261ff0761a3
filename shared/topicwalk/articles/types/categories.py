"""Giving each page its categories, and choosing the pages that can be trained or scored on."""

import logging
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from msgspec.structs import replace

from topicwalk.articles.lookup import find_titles, unknown_title
from topicwalk.articles.pages import Page, PageLike, in_batches
from topicwalk.errors import InputError
from topicwalk.pack import Pack

_BATCH = 50_000
_log = logging.getLogger(__name__)


def with_categories(pages: list[Page], pack: Pack | None, hidden: frozenset[str]) -> list[Page]:
    """Each page with its visible categories: its own, its wikitext's or the pack's. Or an error."""
    lacking = [at for at, page in enumerate(pages) if page.categories is None and not page.error]
    pages = list(pages)
    for at in lacking:
        pages[at] = _completed(pages[at], pack)
    if pack and (titled := [at for at in lacking if _is_open(pages[at])]):
        for at, page in zip(titled, _looked_up([pages[at] for at in titled], pack), strict=True):
            pages[at] = page
    for at, page in enumerate(pages if hidden else ()):
        if page.categories and not hidden.isdisjoint(page.categories):
            pages[at] = replace(page, categories=[c for c in page.categories if c not in hidden])
    return pages


def _is_open(page: Page) -> bool:
    return page.categories is None and not page.error


def _completed(page: Page, pack: Pack | None) -> Page:
    if page.wikitext is not None:
        from topicwalk.sources.wikitext import declared_categories

        return replace(page, categories=declared_categories(page.wikitext))
    if not page.title:
        return replace(page, error="no field 'categories', 'title' or 'wikitext'")
    return page if pack else replace(page, error="no 'categories', and no pack to look them up in")


def _looked_up(pages: list[Page], pack: Pack) -> Iterator[Page]:
    articles = find_titles(pack, [page.title for page in pages])
    memberships = pack.memberships.take(articles[articles >= 0])
    names = pack.categories.take(memberships.targets).to_list()
    found = (names[start:end] for start, end in pairwise(memberships.offsets.tolist()))
    for page, article in zip(pages, articles.tolist(), strict=True):
        if article < 0:
            yield replace(page, error=unknown_title(page.title))
        else:
            yield replace(page, categories=next(found))


def checked(pages: Iterable[PageLike]) -> Iterator[Page]:
    """Stop at a row that could not be read: a model or score would silently be without it."""
    for page in chain.from_iterable(in_batches(pages, _BATCH)):
        if page.error:
            raise InputError(f"{page.error} (id {page.id}); mend or remove that row")
        yield page


def labelled(batches: Iterable[list[Page]], keep_unknown: bool = False) -> list[Page]:
    """The pages that have types, given batches that went through `with_categories`."""
    pages = list(chain.from_iterable(batches))
    typed = [page for page in pages if page.types]
    if not typed:
        raise InputError("no page has a type: rows need a field 'types', or SHINRA's 'ENEs'")
    bare = [page for page in typed if not page.categories]
    cause = next((f" (id {page.id}: {page.error})" for page in bare if page.error), "")
    if len(bare) == len(typed):
        raise InputError(
            f"no page has categories{cause}: give a field 'categories', "
            "a pack to look titles up in (--pack), or a CirrusSearch dump (--pages)"
        )
    _warn_of_near_twins({name for page in typed for name in page.types})
    if len(typed) < len(pages):
        _log.warning(f"Left out {len(pages) - len(typed):,} of {len(pages):,} pages: no type.")
    if bare:
        fate = "Kept" if keep_unknown else "Left out"
        _log.warning(f"{fate} {len(bare):,} of {len(pages):,} pages with no categories{cause}.")
    return typed if keep_unknown else [page for page in typed if page.categories]


def _warn_of_near_twins(types: set[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(types):
        twin = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name:
            _log.warning(f"{twin!r} and {name!r} count as two types. If they are one, respell one.")


def warn_of_unlearned(pages: list[Page], learned: list[str]) -> None:
    """Labels in another spelling or scheme would otherwise only show as a score of 0."""
    if others := sorted({name for page in pages for name in page.types}.difference(learned)):
        _log.warning(
            f"The model never learned {len(others):,} of the labels' types, such as "
            f"{str(others[:3])[1:-1]}. Its own are such as {str(learned[:3])[1:-1]}."
        )


def training_pages(pages: Iterable[PageLike], pack: Pack | None) -> list[Page]:
    hidden = frozenset(pack.hidden if pack else ())
    batches = in_batches(checked(pages), _BATCH)
    return labelled(with_categories(batch, pack, hidden) for batch in batches)
