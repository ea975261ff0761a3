"""Categories and types as requests and bulk jobs. Importing this loads no model code."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from topicwalk.articles.answers import Suggested, Typed
from topicwalk.articles.pages import Page, check_top
from topicwalk.batch import Documents
from topicwalk.errors import OptionsError
from topicwalk.home import is_model_name
from topicwalk.model_files import TYPE_MODELS
from topicwalk.options import STARTER
from topicwalk.strings import Strings

if TYPE_CHECKING:
    from topicwalk.documents import Checkpoint, ReadOptions
    from topicwalk.documents.inputs import Inputs
    from topicwalk.output import Layout
    from topicwalk.pack import Pack

_Pipe = Callable[[Iterable[Page]], Iterator[Suggested | Typed]]
_ENCODER, _DECODER = msgspec.json.Encoder(), msgspec.json.Decoder(Page)


@dataclass(frozen=True)
class CategoriesOptions:
    pack: str = STARTER
    top: int = 3
    check: bool = False
    explain: bool = True

    def __post_init__(self) -> None:
        check_top(self.top)


@dataclass(frozen=True)
class TypesOptions:
    """`model` is the name of a model in the home folder. A request may not name a path."""

    model: str
    pack: str | None = None
    top: int = 0
    explain: bool = True

    def __post_init__(self) -> None:
        check_top(self.top)
        if not is_model_name(self.model):
            raise OptionsError("model must be a name of letters, digits, '-' and '_', not a path")


ArticleOptions = CategoriesOptions | TypesOptions
KINDS: dict[str, type[ArticleOptions]] = {"categories": CategoriesOptions, "types": TypesOptions}


def make_options(kind: str, values: Mapping[str, Any]) -> ArticleOptions:
    """From a JSON body, or from a query string, where everything is text."""
    known = [field.name for field in fields(KINDS[kind])]
    for name in values.keys() - set(known):
        raise OptionsError(f"{kind} has no option {name!r}: it takes {', '.join(known)}")
    try:
        return msgspec.convert(dict(values), KINDS[kind], strict=False)
    except msgspec.ValidationError as error:
        raise OptionsError(f"in the options of {kind}: {error}") from error


def layout_of(options: ArticleOptions) -> Layout:
    """The columns of the rows in a table. With `top` 0, one more cell holds the whole list."""
    from topicwalk.output.layout import Layout, Ranking

    if isinstance(options, CategoriesOptions):
        key, reasons, extras = "categories", "neighbours", ["doubtful"] * options.check
        columns = {"name": "category", "score": "score", "present": "present"}
    else:
        key, reasons, extras = "types", "categories", []
        columns = {"name": "type", "score": "score"}
    columns |= {reasons: reasons} if options.explain else {}
    extras += [key] * (options.top == 0)
    return Layout((Ranking(key, options.top or 1, columns),), ("title", *extras))


def _to_documents(pages: Sequence[Page]) -> Documents:
    """Each page travels as its document's text, so that a job's sizes and limits hold for it."""
    errors = {at: page.error for at, page in enumerate(pages) if page.error}
    texts = ("" if page.error else _ENCODER.encode(page).decode() for page in pages)
    return Documents(Strings.from_list(page.id for page in pages), Strings.from_list(texts), errors)


def _to_pages(documents: Documents) -> Iterator[Page]:
    for at, (id_, text) in enumerate(zip(documents.ids, documents.texts, strict=True)):
        failed = at in documents.errors
        yield Page(id_, error=documents.errors[at]) if failed else _DECODER.decode(text)


def read_batches(
    inputs: Inputs,
    *,
    max_bytes: int,
    max_documents: int,
    start: Checkpoint | None = None,
    reading: ReadOptions | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[tuple[Documents, Checkpoint]]:
    """As `documents.read_batches`, for either kind."""
    from topicwalk import documents
    from topicwalk.articles.reading import check_options, pages_of

    return documents.read_batches(
        inputs,
        check_options(reading),
        max_bytes=max_bytes,
        max_documents=max_documents,
        start=start,
        note=note,
        convert=lambda piece, first_number: _to_documents(pages_of(piece, first_number)),
    )


class Predictor(ABC):
    """Turns batches into rows. Making one is cheap, and threads may share it."""

    batch_documents: int

    def __init__(self, pack: Pack | None, model_file: Path | None = None) -> None:
        self.pack, self.model_file = pack, model_file
        self.model_id = TYPE_MODELS.checksum(model_file) if model_file else None
        self._lock = threading.Lock()
        self._pipe: _Pipe | None = None

    def run(self, documents: Documents) -> list[Suggested | Typed]:
        """The first call learns or loads the model."""
        with self._lock:
            self._pipe = self._pipe or self._load()
        return list(self._pipe(_to_pages(documents)))

    @abstractmethod
    def _load(self) -> _Pipe: ...


class _Categories(Predictor):
    batch_documents = 1_000
    pack: Pack

    def __init__(self, options: CategoriesOptions, pack: Pack) -> None:
        from topicwalk.articles.categories.index import require_links

        require_links(pack)
        super().__init__(pack)
        self._options = options

    def _load(self) -> _Pipe:
        from topicwalk.articles.categories.suggester import Suggester

        top, check, explain = self._options.top, self._options.check, self._options.explain
        return partial(Suggester(self.pack).pipe, top=top, check=check, explain=explain)


class _Types(Predictor):
    batch_documents = 20_000
    model_file: Path

    def __init__(self, options: TypesOptions, pack: Pack | None, model_file: Path) -> None:
        super().__init__(pack, model_file)
        self._options = options

    def _load(self) -> _Pipe:
        from topicwalk.articles.types.model import TypeModel

        # A worker may have another pack under the name that the model remembers.
        model = replace(TypeModel.load(self.model_file), pack=None)
        top, explain = self._options.top, self._options.explain
        return partial(model.pipe, top=top, explain=explain, pack=self.pack)


def open_predictor(
    options: ArticleOptions, pack: Pack | None = None, model: Path | None = None
) -> Predictor:
    """`pack` and `model` stand in for the ones that the options name, as on a worker."""
    from topicwalk.pack import open_pack

    if isinstance(options, CategoriesOptions):
        return _Categories(options, pack or open_pack(options.pack))
    pack = pack or (open_pack(options.pack) if options.pack else None)
    return _Types(options, pack, model or TYPE_MODELS.existing(options.model))
