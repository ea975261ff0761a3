"""The text of a web page, a PDF or a Word document."""

import re
import threading
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import IO
from xml.parsers import expat

from topicwalk.documents.plain import one_document, whole
from topicwalk.documents.records import Records, Request, failed_file
from topicwalk.errors import InputError
from topicwalk.extras import require
from topicwalk.files import limits
from topicwalk.files.compression import unpacked
from topicwalk.files.encoding import decode
from topicwalk.files.streams import BLOCK_BYTES, buffered, damaged, random_access

_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+)(?:\s[^<>]*+(?<!/))?>")
_NEVER_NESTED = {"a", "p", "li", "dd", "dt", "tr", "td", "th", "option", "br", "hr", "img", "wbr"}
_NEVER_NESTED |= {"input", "link", "meta", "area", "col", "source"}
# PDFium marks most hyphens at the end of a line with U+FFFE or U+0002, and leaves the others.
_BROKEN_WORD = re.compile(r"[\ufffe\x02\xad]\s*|(?<=[^\W\d_])-\r?\n(?=[a-zß-ÿ])")
_STYLE = {"list_bullets": False, "alt_texts": False, "links": False}
_PDFIUM = threading.Lock()  # It is not safe in threads.
_WORD_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def read_html(request: Request) -> Iterator[Records]:
    data = whole(request)
    return one_document(request, None if data is None else main_text(decode(data)))


def main_text(html: str) -> str:
    _check_depth(html)
    tree = require("resiliparse.parse.html", "documents").HTMLTree.parse(html)
    extract = require("resiliparse.extract.html2text", "documents").extract_plain_text
    text = extract(tree, main_content=True, **_STYLE) or extract(tree, **_STYLE)
    title = (tree.title or "").strip()
    return text if text.startswith(title) else f"{title}\n\n{text}"


def whole_text(html: str) -> str:
    """For a message or an entry of a feed, which has no navigation to leave out."""
    _check_depth(html)
    extract = require("resiliparse.extract.html2text", "documents").extract_plain_text
    return extract(html, **_STYLE)


def _check_depth(html: str) -> None:
    """The parser's time grows with the square of the depth."""
    if html.count("<") - html.count("</") <= limits.MAX_ELEMENT_DEPTH:
        return
    opened: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if name not in _NEVER_NESTED and (not tag[1] or opened[name]):
            step = -1 if tag[1] else 1
            opened[name] += step
            if (depth := depth + step) > limits.MAX_ELEMENT_DEPTH:
                raise InputError(limits.TOO_DEEP)


def read_pdf(request: Request) -> Iterator[Records]:
    with random_access(request.stream) as file, _PDFIUM, damaged("PDF"):
        text = _pdf_text(file)
    if text is not None and not text.strip():
        problem = "the PDF has no text layer, as with a scan; run it through OCR first"
        return iter([failed_file(request.name, problem)])
    return one_document(request, text)


def _pdf_text(file: IO[bytes]) -> str | None:
    pdfium = require("pypdfium2", "documents")
    try:
        document = pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("the PDF needs a password; save a copy without one") from None
        raise
    pages, size = [], 0
    with closing(document):
        for page in document:
            with closing(page), closing(page.get_textpage()) as layer:
                pages.append(layer.get_text_range())
            if (size := size + len(pages[-1])) > limits.MAX_DOCUMENT_BYTES:
                return None
    return _BROKEN_WORD.sub("", "\n".join(pages)).replace("\r\n", "\n")


def read_docx(request: Request) -> Iterator[Records]:
    """The body with its tables and text boxes, then the notes. Deleted text is left out."""
    text = _WordText()
    with random_access(request.stream) as file, damaged("Word document"):
        archive = zipfile.ZipFile(file)
        notes = sorted({"word/footnotes.xml", "word/endnotes.xml"} & set(archive.namelist()))
        for name in ["word/document.xml", *notes]:
            text.parse(buffered(unpacked(archive.open(name), "zip", expansion=request.expansion)))
    return one_document(request, "".join(text.parts).strip())


class _WordText:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self._in_text = False
        self._skipping = self._depth = 0

    def parse(self, part: IO[bytes]) -> None:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = lambda name, _: self._cross(name, entering=True)
        parser.EndElementHandler = lambda name: self._cross(name, entering=False)
        parser.CharacterDataHandler = self._add
        parser.EntityDeclHandler = self._refuse
        while chunk := part.read(BLOCK_BYTES):
            parser.Parse(chunk)
        parser.Parse(b"", True)

    def _cross(self, name: str, entering: bool) -> None:
        self._depth += 1 if entering else -1
        if self._depth > limits.MAX_ELEMENT_DEPTH:
            raise InputError(limits.TOO_DEEP)
        tag = name.rpartition(" ")[2]
        self._in_text = entering and tag == "t"
        if tag in ("Fallback", "moveFrom", "pPr"):  # Second copies, and tab stops.
            self._skipping += 1 if entering else -1
        elif not entering and not self._skipping and tag in _WORD_BREAKS:
            self.parts.append(_WORD_BREAKS[tag])

    def _add(self, text: str) -> None:
        if self._in_text and not self._skipping:
            self.parts.append(text)

    def _refuse(self, *_: object) -> None:
        raise InputError("the document declares XML entities, which are never expanded")
