"""Asking a SPARQL endpoint about pages, and accepting only whole answers."""

from contextlib import suppress
from functools import partial

import msgspec

from topicwalk.outside.calls import (
    Fault,
    post_form,
    retrying,
    status_fault,
    wrong_address,
)
from topicwalk.outside.dbpedia import REDIRECTS, SUBJECT, decode_title, encode_title, other_spelling
from topicwalk.outside.settings import SparqlSettings

MOST_PAGES = 200  # In one query. At 25 categories each, that is half of DBpedia's row cap.


class Page(msgspec.Struct, array_like=True, gc=False):
    """What the endpoint says of a page. Names are IRIs without the prefix of resources."""

    categories: list[str] = []
    redirect: str = ""

    def __bool__(self) -> bool:
        return bool(self.categories or self.redirect)


class _Term(msgspec.Struct, gc=False):
    value: str


class _Results(msgspec.Struct):
    bindings: list[dict[str, _Term]]


class _Answer(msgspec.Struct):
    results: _Results


class _Incomplete(Fault):
    """A smaller query may get a whole answer."""


class _Malformed(Fault):
    """The endpoint cannot parse the query."""


class SparqlClient:
    """It asks for fewer pages at once after a fault, and for more again after whole answers."""

    def __init__(self, settings: SparqlSettings, prefix: str) -> None:
        self._settings, self._prefix = settings, prefix
        self._batch = MOST_PAGES

    def pages(self, names: list[str]) -> dict[str, Page]:
        """An entry for each name, which must come from `encode_title`."""
        pages: dict[str, Page] = {}
        while len(pages) < len(names):
            pages |= retrying(self._settings, partial(self._try, names[len(pages) :]))
        return pages

    def sample(self) -> str:
        """The name of any page with a category."""
        return retrying(self._settings, self._sample)

    def _try(self, names: list[str]) -> dict[str, Page]:
        """Entries for the first names, or for none if fewer must be asked for at once."""
        names = names[: self._batch]
        try:
            pages = self._describe(names)
            self._try_other_spellings(pages)
        except Fault as fault:
            self._batch = max(len(names) // 2, 1)
            if isinstance(fault, _Incomplete) and len(names) > 1:
                return {}
            raise
        if not any(pages.values()):
            self._sample()  # An empty endpoint must not pass for texts without a subject.
        if len(names) >= self._batch:
            self._batch = min(len(names) * 9 // 8 + 1, MOST_PAGES)
        return pages

    def _try_other_spellings(self, pages: dict[str, Page]) -> None:
        for name, page in pages.items():
            if not page and (other := other_spelling(name)):
                with suppress(_Malformed):  # A store too strict to parse the IRI cannot hold it.
                    pages[name] = self._describe([other])[other]

    def _describe(self, names: list[str]) -> dict[str, Page]:
        """The query also counts its rows, which shows up a cap that no header admits to."""
        pages = {name: Page() for name in names}
        iris = " ".join(f"<{self._prefix}{name}>" for name in names)
        facts = (
            f"VALUES ?page {{ {iris} }} "
            f"{{ ?page <{SUBJECT}> ?category }} UNION {{ ?page <{REDIRECTS}> ?target }}"
        )
        rows = self._select(
            f"SELECT ?page ?category ?target ?rows WHERE {{ {{ {facts} }} "
            f"UNION {{ SELECT (COUNT(*) AS ?rows) WHERE {{ {facts} }} }} }}"
        )
        if [row["rows"].value for row in rows if "rows" in row] != [str(len(rows) - 1)]:
            raise _Incomplete("leaves rows out of its answers: raise its limit on rows")
        for row in rows:
            if "page" in row:
                page = pages.get(self._name(row["page"]))
                if page is None:
                    raise Fault("answers about other pages than it was asked for")
                if category := self._name(row.get("category")):
                    page.categories.append(category)
                if (target := self._name(row.get("target"))) and row["target"] != row["page"]:
                    page.redirect = encode_title(decode_title(target))  # It goes into a query.
        return pages

    def _name(self, term: _Term | None) -> str:
        """Empty for what is no page of this wiki, such as a subject heading of some library."""
        if term is None or not term.value.startswith(self._prefix):
            return ""
        return term.value[len(self._prefix) :]

    def _sample(self) -> str:
        rows = self._select(
            f"SELECT ?page WHERE {{ ?page <{SUBJECT}> ?category "
            f'FILTER (STRSTARTS(STR(?page), "{self._prefix}")) }} LIMIT 1'
        )
        if not rows:
            raise Fault(
                f"has no categories (dct:subject) for any page under {self._prefix}: load them, or "
                "check TOPICWALK_SPARQL_RESOURCES and TOPICWALK_SPARQL_GRAPH"
            )
        return self._name(rows[0].get("page"))

    def _select(self, query: str) -> list[dict[str, _Term]]:
        settings = self._settings
        form = {"query": query} | ({"default-graph-uri": settings.graph} if settings.graph else {})
        response = post_form(settings, settings.address, form, "application/sparql-results+json")
        if response.status == 400:
            raise _Malformed(str(wrong_address(settings, "rejects the query (HTTP 400)")))
        if response.status in (414, 500):
            raise _Incomplete("fails to run the query: see its log")
        if response.status in (413, 504):
            raise _Incomplete(str(status_fault(settings, response.status)))
        if response.status >= 300:
            raise status_fault(settings, response.status, response.headers.get("Retry-After"))
        if "X-SPARQL-MaxRows" in response.headers:
            raise _Incomplete("cuts its answers short: raise its limit on rows (ResultSetMaxRows)")
        if "X-SQL-State" in response.headers or response.status == 206:
            raise _Incomplete("runs out of time and sends partial answers: raise its time limit")
        try:
            return msgspec.json.decode(response.data, type=_Answer).results.bindings
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            symptom = "sent something other than query results"
            raise wrong_address(self._settings, symptom, lasting=False) from error
