"""Files that are known and not read. As one text, each would give a row that means nothing."""

import re

from topicwalk.errors import InputError

_NO_DOCUMENTS = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|\s*<svg\b",
    "sound or video": rb"ID3[\x02-\x04]|OggS\x00|fLaC[\x00\x80]|RIFF....(?:WAVE|AVI )|\x00...ftyp",
    "a RAR archive": rb"Rar!\x1a",
    "rich text (RTF)": rb"\{\\rtf",
    "an SQLite database": rb"SQLite format 3\x00",
    "an Arrow or Feather table": rb"ARROW1\x00|FEA1\x00",
    "an Avro file": rb"Obj\x01",
    "an Outlook data file": rb"!BDN",
    "an SPSS or Stata table": rb"\$FL[23]@|<stata_dta>",
}
_LINE = rb"[^\n]*+\n"
_RECORDS = {
    "a BibTeX bibliography": (
        rb"(?:(?:%[^\n]*+|[^@\n]{0,80}+)\n){0,20}?"
        rb"@\w+\s*[{(]\s*(?:[^\s,]+,\s*)?(?:[\w-]+\s*=|(?i:jabref))"
    ),
    "an RIS bibliography": rb"(?:" + _LINE + rb"){0,6}?TY {1,2}- ",
    "a MEDLINE (PubMed) bibliography": rb"PMID- ?\d",
    "a Web of Science bibliography": rb"FN " + _LINE + rb"VR \d",
    "an EndNote bibliography": rb"%0 [A-Z]",
    "a file of subtitles": (
        rb"WEBVTT\b|\[Script Info\]|\d+\s*\n[\d:,.]{8,} *--> |\d+:\d\d:[\d.]{6},\d+:\d\d:"
    ),
    "an iCalendar or vCard file": rb"BEGIN:V(?:CALENDAR|CARD)",
    "a Twitter (X) archive": rb"window\.YTD\.|Grailbird\.data\.",
    "a WhatsApp or other chat export": (
        rb"(?:(?:\xe2\x80\x8e)?\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d[^\n\]-]{0,12}+"
        rb"(?:\]| ?-(?<= -)) " + _LINE + rb"(?:" + _LINE + rb"){0,20}?)"
        rb"(?:\xe2\x80\x8e)?\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d[^\n\]-]{0,12}+"
        rb"[\]-] [^\n:]{1,60}: "
    ),
    "a TREC or Reuters collection": rb"<DOC(?:>| id=)|<!DOCTYPE lewis|<REUTERS ",
    "a CoNLL file": rb"# (?:newdoc|sent_id|global\.columns)\b|-DOCSTART-",
    "a fastText training file": rb"__label__\S",
    "an ARFF table": rb"(?:%" + _LINE + rb"\s*+)*+@(?i:relation)\s",
    "an SQL dump": rb"(?:--\s*+)++(?:MySQL|MariaDB|PostgreSQL database) dump|/\*M?!\d|PRAGMA \w+=",
    "an RDF file": rb"@prefix \w*:|<https?://[^\s>]+> <https?://",
    "a gettext catalogue": rb"(?:#" + _LINE + rb")*+msgid \"",
    "an ARC web archive": rb"filedesc://",
}
_PAGES_OF_RECORDS = {
    "a list of bookmarks": rb"<!DOCTYPE NETSCAPE-Bookmark",
    "a Telegram export": rb'class="message default clearfix',
}


def check_signature(head: bytes) -> None:
    for kind, signature in _NO_DOCUMENTS.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"this is {kind}, which cannot be read as a document")


def check_is_one_document(head: bytes, format: str) -> None:
    start = head.lstrip()[:8192]
    kinds, find = (_PAGES_OF_RECORDS, re.search) if format == "html" else (_RECORDS, re.match)
    for kind, pattern in kinds.items():
        if find(pattern, start):
            raise InputError(
                f"this is {kind}, whose records are not read: convert it to CSV or JSON Lines, or "
                f"take all of it as one document with --input-format {format}"
            )
