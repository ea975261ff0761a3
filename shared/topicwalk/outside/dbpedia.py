"""DBpedia's names for pages and for the relations between them."""

import re
from urllib.parse import quote, unquote

SKOS = "http://www.w3.org/2004/02/skos/core#"
SUBJECT = "http://purl.org/dc/terms/subject"
REDIRECTS = "http://dbpedia.org/ontology/wikiPageRedirects"
LINKS = "http://dbpedia.org/ontology/wikiPageWikiLink"

# What DBpedia escapes, then what no IRI may hold. That leaves nothing that could end an IRI in a
# query. No Wikipedia title has an underscore, and escaping it keeps it apart from a space.
_NOT_IN_IRIS = "\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U000e0000-\U0010ffff"
_PLANE_ENDS = "".join(chr(plane << 16 | end) for plane in range(1, 14) for end in (0xFFFE, 0xFFFF))
ESCAPED = rf'["#%<>?\[\\\]^`{{|}}_{_NOT_IN_IRIS}{_PLANE_ENDS}]'
_ESCAPED = re.compile(ESCAPED)


def resource_prefix(language: str) -> str:
    chapter = "" if language in ("", "en") else f"{quote(language, safe='')}."
    return f"http://{chapter}dbpedia.org/resource/"


def encode_title(title: str) -> str:
    escaped = _ESCAPED.sub(lambda found: "%" + found[0].encode().hex("%").upper(), title)
    return escaped.replace(" ", "_")


def decode_title(name: str) -> str:
    return unquote(name.replace("_", " "))


def other_spelling(name: str) -> str | None:
    """Some releases leave '%' as it is. None if that changes nothing, or names another page."""
    other = name.replace("%25", "%")
    return other if other != name and decode_title(other) == decode_title(name) else None
