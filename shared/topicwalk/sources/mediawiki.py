"""MediaWiki's XML dumps and exports, page by page."""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from lxml import etree

from topicwalk.errors import InputError
from topicwalk.files.ranges import Asides, Delimiter
from topicwalk.sources.site import ARTICLE, Site, without_prefix

_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<mediawiki[\s>]", re.S)
_FIRST_LINK = re.compile(r"\[\[:?([^]|#]+)")
_REDIRECT = re.compile(r"\s*#REDIRECT[\s:]*\[\[", re.I)  # The oldest dumps say it only so.
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_BLOCK = 1 << 18
_PREAMBLE = re.compile(rb"(.*?<mediawiki[\s>].*?)<page[\s>]", re.S)

DELIMITER = Delimiter(b"</page>", len(b"</page>"), in_xml=True)


class Page(NamedTuple):
    id: int
    namespace: int
    title: str
    """Without the namespace's name."""
    redirect: str
    """The full title that this page leads to, or nothing for a real page."""
    text: str
    """The wikitext of the last revision."""


def looks_like(head: bytes) -> bool:
    return _START.match(head) is not None


def preamble(head: bytes) -> bytes:
    """What has to stand before any run of the dump's pages, or nothing if that is in doubt."""
    found, asides = looks_like(head) and _PREAMBLE.match(head), Asides()
    asides.feed(text := found[1] if found else b"")
    return b"" if asides.is_open else text


class XmlDump:
    """Reads the header at once and pages on demand, in constant memory."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._name = name
        self._elements = self._parse(stream)
        self._first = next(self._elements, None)
        self.site = Site() if self._first is None else _site(self._first.getroottree().getroot())
        self._prefixes = self.site.prefixes()

    def __iter__(self) -> Iterator[Page]:
        element, text = self._first, ""
        while element is not None:
            if element.tag.endswith("revision"):
                text = element.findtext("{*}text") or ""
            elif element.tag.endswith("page"):
                yield self._page(element, text)
                text = ""
            element.clear()
            previous = element.getprevious()
            if previous is not None and previous.tag == element.tag:
                element.getparent().remove(previous)
            element = next(self._elements, None)

    def _parse(self, stream: IO[bytes]) -> Iterator[Any]:
        parser = etree.XMLPullParser(
            tag=("{*}siteinfo", "{*}page", "{*}revision"), resolve_entities=False, huge_tree=True
        )
        try:
            while block := stream.read(_BLOCK):
                parser.feed(block)
                yield from (element for _, element in parser.read_events())
        except etree.XMLSyntaxError as error:
            raise InputError(f"{self._name} is not well-formed XML: {error.msg}") from error
        try:
            parser.close()
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"{self._name} is cut off: it ends before </mediawiki>. Download it again."
            ) from error

    def _page(self, element: Any, text: str) -> Page:
        fields = {child.tag.rpartition("}")[2]: child for child in element.iterchildren("*")}
        try:
            title = fields["title"].text.strip()
            page_id = int(fields["id"].text) if "id" in fields else 0
            namespace = int(fields["ns"].text) if "ns" in fields else self._namespace_of(title)
        except (KeyError, AttributeError, TypeError, ValueError) as error:
            raise InputError(
                f"{self._name}, line {element.sourceline}: "
                "a page needs a title, and numbers for its id and namespace."
            ) from error
        redirect = ""
        if "redirect" in fields:
            redirect = fields["redirect"].get("title") or _first_link(text) or title
        elif _REDIRECT.match(text):
            redirect = _first_link(text) or title
        if namespace != ARTICLE:
            title = without_prefix(title)
        return Page(page_id, namespace, title, redirect, text)

    def _namespace_of(self, title: str) -> int:
        """Dumps from before 2012 say it only in the title."""
        prefix, colon, _ = title.partition(":")
        return self._prefixes.get(prefix.lower(), ARTICLE) if colon else ARTICLE


def _site(root: Any) -> Site:
    names = root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
    return Site(
        language=root.get(_LANGUAGE, ""),
        dbname=root.findtext("{*}siteinfo/{*}dbname") or "",
        namespaces={
            name.text: int(name.get("key"))
            for name in names
            if name.text and re.fullmatch(r"-?\d+", name.get("key", ""))
        },
        capitalizes=root.findtext("{*}siteinfo/{*}case") != "case-sensitive",
    )


def _first_link(text: str) -> str:
    link = _FIRST_LINK.search(text)
    return link[1].replace("_", " ").strip() if link else ""
