"""Articles from users' files, in any format that the document reader knows."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from topicwalk.articles.pages import Page, columns_of, to_page
from topicwalk.documents import ReadOptions, Records, list_sources
from topicwalk.documents.inputs import Inputs
from topicwalk.documents.reader import Anchor, Note, Piece, Walk
from topicwalk.errors import InputError, OptionsError

_USEFUL = {"title", "wikitext", "categories", "enes", "text"}


class Run(NamedTuple):
    """Some pages. `shinra` says that they come from a file of SHINRA's labels."""

    pages: list[Page]
    bytes_read: int
    shinra: bool


def read_runs(
    inputs: Inputs, options: ReadOptions | None = None, note: Note | None = None
) -> Iterator[Run]:
    count = 0
    walk = Walk(list_sources(inputs), check_options(options), note, documents=False)
    for piece in walk.pieces(Anchor()):
        pages = pages_of(piece, count + 1)
        count += len(pages)
        yield Run(pages, piece.bytes_read, "enes" in columns_of(tuple(piece.records.columns)))


def check_options(options: ReadOptions | None) -> ReadOptions:
    if options and (options.text_fields or options.id_field or options.keep):
        raise OptionsError(
            "text_field, id_field and keep are for texts: "
            "articles are read from the columns id, title, categories and wikitext"
        )
    return options or ReadOptions()


def pages_of(piece: Piece, first_number: int) -> list[Page]:
    records = piece.records
    fields = columns_of(tuple(records.columns))
    if first_number == 1 and piece.alone and records.columns and not _USEFUL & fields.keys():
        raise InputError(
            f"{piece.file} needs a column 'categories', 'title' or 'wikitext', "
            f"but has {', '.join(map(repr, records.columns[:20]))}"
        )
    pages = (_pages if records.unit else _whole_file)(records, first_number)
    for page in pages:
        if page.error and not piece.alone:
            page.error = f"{piece.file}: {page.error}"
    return pages


def _pages(records: Records, first_number: int) -> list[Page]:
    pages = [to_page(row, number) for number, row in enumerate(records.rows, first_number)]
    for index, page in enumerate(pages):
        if index in records.errors:
            pages[index] = Page(page.id, error=records.errors[index])
        elif page.error:
            page.error = f"{records.place(index)}: {page.error}"
    return pages


def _whole_file(records: Records, first_number: int) -> list[Page]:
    """A text file is a draft, named as the file is, if it has links. Or else it lists titles."""
    name, text = records.rows[0]["id"], records.rows[0].get("text", "")
    if records.errors:
        return [Page(name, error=records.errors[0])]
    if "[[" in text:
        return [Page(name, Path(name).stem, wikitext=text)]
    titles = filter(None, map(str.strip, text.splitlines()))
    return [Page(str(number), title) for number, title in enumerate(titles, first_number)]


def read_pages(
    inputs: Inputs, options: ReadOptions | None = None, *, note: Note | None = None
) -> Iterator[Page]:
    """One page for each row, in order. A bad row is a page with an `error`."""
    return (page for run in read_runs(inputs, options, note) for page in run.pages)


def read_labelled(
    inputs: Inputs, contents: Inputs | None = None, *, note: Note | None = None
) -> list[Page]:
    """Pages to train or score on. SHINRA repeats a page id for each further label.

    `contents`, such as a CirrusSearch dump, supplies the categories of the pages with its ids.
    """
    pages: list[Page] = []
    by_id: dict[str, Page] = {}
    for run in read_runs(inputs, note=note):
        for page in run.pages:
            first = by_id.setdefault(page.id, page) if run.shinra and not page.error else page
            if first is page:
                pages.append(page)
            else:
                first.types = list(dict.fromkeys([*first.types, *page.types]))
    if contents is not None:
        _add_categories(pages, read_pages(contents, note=note))
    return pages


def _add_categories(pages: list[Page], contents: Iterator[Page]) -> None:
    found: dict[str, list[str] | None] = dict.fromkeys(page.id for page in pages)
    for content in contents:
        if content.error:
            raise InputError(f"in the file of pages, {content.error}")
        if content.id in found:
            found[content.id] = content.categories
    if pages and all(categories is None for categories in found.values()):
        raise InputError("the file of pages has categories for none of the labelled page ids")
    for page in pages:
        if page.categories is None:
            page.categories = found[page.id]
