"""Carrying HUKB's rules over from another language's wiki."""

from collections.abc import Iterator

from topicwalk.articles.types.model import TypeModel
from topicwalk.articles.types.rules import Rule
from topicwalk.documents import find_column, read_records
from topicwalk.documents.inputs import Inputs
from topicwalk.errors import InputError, OptionsError
from topicwalk.pack import Pack
from topicwalk.titles import category_title


def carry(source: TypeModel, links: Inputs | Pack) -> list[Rule]:
    """The rules of `source` for the categories that link to its language.

    `links` is a table of category, language and title. A pack knows its links to English only.
    """
    if source.hukb is None:
        raise OptionsError("only a model of the method 'hukb' has rules to carry over")
    if not isinstance(links, Pack):
        pairs = list(_read(links, source.language))
    elif source.language == "en":
        pairs = list(zip(links.categories.take(links.alias_targets), links.aliases, strict=True))
    else:
        raise OptionsError("a pack keeps only links to English: give the table with --langlinks")
    if not pairs:
        raise InputError(f"no category has a link to {source.language!r}, the model's language")
    return source.hukb.carried(pairs)


def _read(links: Inputs, language: str) -> Iterator[tuple[str, str]]:
    for records in read_records(links):
        columns = [find_column(records.columns, name) for name in ("category", "language", "title")]
        for problem in records.errors.values():
            raise InputError(f"in the language links, {problem}")
        if records.rows and None in columns:
            raise InputError("language links need the columns category, language and title")
        for row in records.rows:
            category, code, title = (str(row.get(column or "") or "") for column in columns)
            if code.strip().lower() == language:
                # As dumps give it, the title starts with the other wiki's word for "Category".
                for name in dict.fromkeys([title, title.partition(":")[2]]):
                    yield category_title(category), category_title(name)
