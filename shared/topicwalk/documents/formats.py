"""Which reader a file needs: by its signature, then its ending, then how its text starts."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import PurePosixPath

from topicwalk.documents import unread
from topicwalk.documents.dialect import find_dialect
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Records, Request
from topicwalk.errors import InputError
from topicwalk.files.compression import inner_name
from topicwalk.files.encoding import Watched, is_marked, text_stream
from topicwalk.files.streams import buffered, head_of, with_whole_lines

# Imported on use: each format brings libraries or kernels of its own.
_READERS = {
    "jsonl": ("json_rows", "read_json_lines"),
    "json": ("json_rows", "read_json"),
    "csv": ("delimited", "read_table"),
    "tsv": ("delimited", "read_table"),
    "parquet": ("parquet", "read_parquet"),
    "xlsx": ("workbook", "read_workbook"),
    "xml": ("xml_dumps", "read_xml"),
    "cirrus": ("wiki", "read_cirrus"),
    "wikiextractor": ("wikiextractor", "read_docs"),
    "warc": ("warc", "read_warc"),
    "mbox": ("mail", "read_mbox"),
    "eml": ("mail", "read_message"),
    "text": ("plain", "read_text"),
    "lines": ("plain", "read_lines"),
    "markdown": ("plain", "read_markdown"),
    "html": ("pages", "read_html"),
    "pdf": ("pages", "read_pdf"),
    "docx": ("pages", "read_docx"),
}
_BINARY = ("parquet", "xlsx", "pdf", "docx", "warc")
_MAIL = ("mbox", "eml")  # Each message names its own encoding.
_ENDINGS = {
    **{name: name for name in ("jsonl", "json", "csv", "tsv", "xml", "html", *_BINARY, *_MAIL)},
    **dict.fromkeys(("rss", "atom"), "xml"),
    **dict.fromkeys(("htm", "xhtml"), "html"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    "ndjson": "jsonl",
    "tab": "tsv",
    "xls": "xlsx",
    "wet": "warc",
    "txt": "text",
}
_SIGNATURES = re.compile(
    rb"(?P<parquet>PAR1[\x00-\x1f])|(?P<pdf>\s*%PDF-\d)|(?P<warc>WARC/[01]\.\d+\r?\nWARC-|"
    rb"WARC/[01]\.\d+\r?\nContent-)"
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HEADER_LINE = rb"(?:[!-9;-~]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)"
# What these start with leaves no doubt, even in a file called .txt.
_SURE_STARTS = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(?P<mbox>From \S+ +\w{3},? [^\n]{4,12} \d\d?:\d\d[^\n]*\n[!-9;-~]+:)"
    rb"|(?P<eml>(?=%b*?(?i:from):)%b*?(?i:mime-version|message-id|received|return-path):)"
    rb"|(?P<wikiextractor><doc id=\"[^\"]*\"[^\n]* title=\")"
    rb"|(?P<json>\{\s*\"[^\n]*\}\s*\n\{\s*\"|\[\s*\{\s*\")"
    rb"|(?P<xml>(?:<\?xml[^>]*>\s*)?<(?:rss|feed|mediawiki|posts)[\s>]|<page>\s*<title>))"
    % (_HEADER_LINE, _HEADER_LINE)
)
_STARTS = re.compile(
    rb"\s*(?:(?P<json>\{\s*[\"}]|\[\s*(?:\{|\"[^\"\n]*\"\s*[,\]]))"
    rb"|(?:<\?xml[^>]*>\s*)?(?P<html><!doctype (?:html|netscape)|<html|<head>|<body)"
    rb"|(?P<xml><\?xml|<rdf:RDF))",
    re.IGNORECASE,
)


def read(request: Request, known: str | None, web_page: bool) -> Iterator[Records]:
    kind, request = recognise(request, known, web_page)
    module, function = _READERS[kind]
    return getattr(import_module(f"topicwalk.documents.{module}"), function)(request)


def recognise(request: Request, known: str | None, web_page: bool) -> tuple[str, Request]:
    """The format, and what to give its reader."""
    options, head = request.options, head_of(request.stream)
    ending = "html" if web_page else _ending(request.name)
    kind = known or _signed(head, ending) or options.format or ending
    if not head and kind not in (None, "text", "markdown", "html"):
        raise InputError("the file is empty")
    kind = _sure_format(kind, head, options)
    if kind not in _BINARY and (kind not in _MAIL or is_marked(head)):
        stream = text_stream(request.stream, options.encoding)
        if not options.encoding and (kind or _start_of(head_of(stream))) != "html":
            stream = buffered(Watched(stream))  # A page is decoded whole.
        if kind in (None, "text", "csv", "tsv"):
            stream = with_whole_lines(stream)
        request = replace(request, stream=stream)
        head = head_of(stream).removeprefix(codecs.BOM_UTF8)
        kind = _text_format(_sure_format(kind, head, options), head, options)
    return kind, request


def _ending(name: str) -> str | None:
    path = inner_name(re.sub(r"^(https?://[^?#]*)[?#][^/]*$", r"\1", name))
    return _ENDINGS.get(PurePosixPath(path).suffix[1:].lower())


def _signed(head: bytes, ending: str | None) -> str | None:
    unread.check_signature(head)
    if head.startswith(_OLD_OFFICE):
        if ending != "xlsx":
            raise InputError(
                "this is an Outlook message, or an old or locked Office file; "
                "save it as EML, DOCX or XLSX"
            )
        return ending
    match = _SIGNATURES.match(head)
    return match.lastgroup if match else None


def _sure_format(kind: str | None, head: bytes, options: ReadOptions) -> str | None:
    is_open = kind in (None, "text", "html", "xml", "eml") and not (options.format or options.lines)
    return match.lastgroup if is_open and (match := _SURE_STARTS.match(head)) else kind


def _start_of(head: bytes) -> str | None:
    return match.lastgroup if (match := _STARTS.match(head)) else None


def _text_format(kind: str | None, head: bytes, options: ReadOptions) -> str:
    if kind is None and not head:
        return "lines"  # An empty pipe holds no document, not one blank document.
    if options.lines and kind in (None, "text", "markdown", "csv", "tsv"):
        return "lines"
    kind = kind or _start_of(head)
    if kind is None and (options.text_fields or options.id_field):
        return "csv"
    if kind in (None, "text", "html") and not options.format:
        unread.check_is_one_document(head, kind or "text")
        if kind != "html" and (options.no_header or _starts_as_table(head, options)):
            return "csv"
    if kind in ("json", "jsonl") and re.match(rb'\s*\{\s*"index"\s*:\s*\{', head):
        from topicwalk.sources import cirrus

        if cirrus.looks_like(head) and b'"namespace"' in head:
            return "cirrus"
    return kind or "text"


def _starts_as_table(head: bytes, options: ReadOptions) -> bool:
    """Whether it has a header and even rows, as on a pipe or in Excel's "Unicode Text"."""
    try:
        dialect = find_dialect(head, options)
    except InputError:
        return False
    if dialect is None or dialect.delimiter not in ",;\t":
        return False
    return dialect.has_known_name and dialect.even > 0.8
