"""XML: a feed, or a dump of Stack Exchange or of MediaWiki."""

import re
from collections.abc import Iterator

from topicwalk.documents.records import Records, Request
from topicwalk.errors import InputError
from topicwalk.files.streams import head_of

_ROOT = re.compile(rb"<!--.*?(?:-->|\Z)|<([A-Za-z_][\w:.-]*)", re.DOTALL)


def root_of(head: bytes) -> str | None:
    return next((match[1].decode() for match in _ROOT.finditer(head) if match[1]), None)


def read_xml(request: Request) -> Iterator[Records]:
    head = head_of(request.stream)
    if re.search(rb"<!ENTITY|<!DOCTYPE[^<>]*\[", head):
        raise InputError("the XML declares entities, which are never expanded; remove its DOCTYPE")
    root = root_of(head)
    if root == "mediawiki" or (root == "page" and b"<revision" in head):
        from topicwalk.documents.wiki import read_mediawiki

        return read_mediawiki(request, has_root=root == "mediawiki")
    if root in ("rss", "feed", "atom:feed") or (root == "rdf:RDF" and b"purl.org/rss/1.0" in head):
        from topicwalk.documents.feeds import read_feed

        return read_feed(request, root)
    if root and (root == "posts" or re.search(rb"<row\s+\w+\s*=", head)):
        from topicwalk.documents.posts import read_posts

        return read_posts(request, root)
    found = f"its root is <{root}>" if root else "it has no elements"
    raise InputError(
        f"this XML is no feed, and no dump of Stack Exchange or MediaWiki ({found}); convert it to "
        "JSON Lines or CSV, or read it as one document with --input-format html"
    )
