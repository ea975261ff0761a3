"""A trained model of either method, as users see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

from topicwalk.articles.answers import Type, Typed
from topicwalk.articles.pages import Page, PageLike, check_top, in_batches
from topicwalk.articles.types.categories import (
    checked,
    labelled,
    training_pages,
    warn_of_unlearned,
    with_categories,
)
from topicwalk.articles.types.hukb import CONCEPT, LEFT_OUT, Hukb
from topicwalk.articles.types.learned import Learned
from topicwalk.articles.types.rules import MIN_PRECISION, Rule
from topicwalk.articles.types.scores import Scores
from topicwalk.errors import LimitError, OptionsError
from topicwalk.model_files import TYPE_MODELS
from topicwalk.pack import Pack, open_pack

Method = Literal["learned", "hukb"]
MAX_TYPES = 5_000
BATCH = 4_096


@dataclass(frozen=True, eq=False)
class TypeModel:
    """`hidden` are the categories to pass over, and `pack` names the pack of the training run."""

    language: str
    pages: int
    types: list[str]
    hidden: list[str]
    pack: str | None
    learned: Learned | None = None
    hukb: Hukb | None = None

    @staticmethod
    def train(
        pages: Iterable[PageLike],
        method: Method = "learned",
        *,
        pack: str | Pack | None = None,
        language: str | None = None,
        run: int = 1,
        min_precision: float = MIN_PRECISION,
        carried: Sequence[Rule] = (),
    ) -> TypeModel:
        """Learn from pages with `types`, and with `categories` or a `title` that the pack has.

        The last three options belong to the method `hukb`. `langlinks.carry` makes `carried`.
        """
        if method not in get_args(Method):
            raise OptionsError(f"method must be learned or hukb, not {method!r}")
        if run not in LEFT_OUT:
            raise OptionsError(f"run must be 1, 2 or 3, not {run!r}")
        if not 0 < min_precision <= 1:
            raise OptionsError(f"min_precision must be above 0 and at most 1, not {min_precision}")
        if method == "learned" and (run != 1 or min_precision != MIN_PRECISION or carried):
            raise OptionsError("run, min_precision and carried rules belong to the method 'hukb'")
        pack = _opened(pack)
        language = (language or (pack.manifest.language if pack else "en")).lower()
        hidden = pack.hidden.to_list() if pack else []
        examples = training_pages(pages, pack)
        types = sorted({name for page in examples for name in page.types})
        if len(types) > MAX_TYPES:
            raise LimitError(f"the pages have {len(types):,} types; the limit is {MAX_TYPES:,}")
        facts = language, len(examples), types, hidden, pack.name if pack else None
        if method == "learned":
            return TypeModel(*facts, learned=Learned.train(examples))
        hukb = Hukb.train(examples, language, pack, run, min_precision, list(carried))
        return TypeModel(*facts, hukb=hukb)

    @staticmethod
    def load(model: str | Path) -> TypeModel:
        """By path, or by a name without dots or slashes from the home folder."""
        return TYPE_MODELS.read(TYPE_MODELS.existing(model), TypeModel)

    def save(self, model: str | Path) -> Path:
        path = TYPE_MODELS.locate(model)
        TYPE_MODELS.write(path, self)
        return path

    @property
    def method(self) -> Method:
        return "hukb" if self.hukb else "learned"

    @cached_property
    def _hidden(self) -> frozenset[str]:
        return frozenset(self.hidden)

    def predict(
        self,
        pages: Iterable[PageLike],
        *,
        top: int = 0,
        explain: bool = True,
        pack: str | Pack | None = None,
    ) -> list[Typed]:
        return list(self.pipe(pages, top=top, explain=explain, pack=pack))

    def pipe(
        self,
        pages: Iterable[PageLike],
        *,
        top: int = 0,
        explain: bool = True,
        pack: str | Pack | None = None,
    ) -> Iterator[Typed]:
        """A row for each page, in order. `top` 0 gives the types that the model decides on.

        Titles are looked up in `pack`, by default the one that the model was trained with.
        """
        check_top(top)
        batches = self._completed(pages, _opened(pack))
        return chain.from_iterable(self._rows(batch, top, explain) for batch in batches)

    def _completed(self, pages: Iterable[PageLike], pack: Pack | None) -> Iterator[list[Page]]:
        for batch in in_batches(pages, BATCH):
            if not pack and any(page.title and page.categories is None for page in batch):
                pack = _opened(self.pack)
            yield with_categories(batch, pack, self._hidden)

    def _rows(self, pages: list[Page], top: int, explain: bool) -> Iterator[Typed]:
        ranker = self.learned or self.hukb
        assert ranker is not None
        ranked = ranker.rank([page.categories or () for page in pages], top, explain)
        for page, types in zip(pages, ranked, strict=True):
            if page.error:
                yield Typed(page.id, "error", [], page.title, page.error)
            elif types:
                yield Typed(page.id, "ok", types, page.title)
            else:
                fallback = [Type(CONCEPT, 0.0)] if self.hukb else []
                yield Typed(page.id, "no_evidence", fallback, page.title)

    def evaluate(self, pages: Iterable[PageLike], *, pack: str | Pack | None = None) -> Scores:
        """Micro F1, as SHINRA scores it. A page whose categories are unknown counts as a miss."""
        given = labelled(self._completed(checked(pages), _opened(pack)), keep_unknown=True)
        warn_of_unlearned(given, self.types)
        return Scores.of(given, self.predict(given, explain=False))


def _opened(pack: str | Pack | None) -> Pack | None:
    return open_pack(pack) if isinstance(pack, str) else pack
