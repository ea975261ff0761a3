"""One request to DBpedia Spotlight, and what its answer means."""

import re
from bisect import bisect_left
from typing import NamedTuple

import msgspec

from topicwalk.outside.calls import post_form, retrying, status_fault, wrong_address
from topicwalk.outside.dbpedia import decode_title
from topicwalk.outside.settings import SpotlightSettings
from topicwalk.web import Response

PROBE = "Berlin is the capital of Germany."

_REFUSALS = {400, 413, 500}
_TRIES_BEFORE_BLAME = 2
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Link(NamedTuple):
    """`start` and `end` count code points."""

    start: int
    end: int
    title: str
    score: float


class Refused(Exception):
    """Spotlight works, but not on this text."""


class _Resource(msgspec.Struct):
    uri: str = msgspec.field(name="@URI")
    phrase: str = msgspec.field(name="@surfaceForm")
    offset: int = msgspec.field(name="@offset")
    score: float = msgspec.field(name="@similarityScore")


class _Reply(msgspec.Struct):
    """Without a match there is no `Resources`, so `@text` is what shows that Spotlight spoke."""

    text: msgspec.Raw = msgspec.field(name="@text")
    resources: list[_Resource] = msgspec.field(name="Resources", default=[])


class SpotlightClient:
    def __init__(self, settings: SpotlightSettings) -> None:
        self._settings = settings
        self._url = settings.address.rstrip("/").removesuffix("/annotate") + "/annotate"

    def links(self, text: str) -> list[Link]:
        """Raises Refused if the text is at fault, and ServiceError if the server is."""
        return retrying(self._settings, lambda: self._ask(text))

    def _ask(self, text: str) -> list[Link]:
        """Spotlight answers 400 to every fault, its own too. A harmless text tells them apart."""
        for _ in range(_TRIES_BEFORE_BLAME):
            response = self._post(text)
            if response.status not in _REFUSALS or text == PROBE:
                return _located(self._resources(response), text)
            self._resources(self._post(PROBE))
        raise Refused(f"Spotlight refuses this text (HTTP {response.status})")

    def _post(self, text: str) -> Response:
        settings = self._settings
        form = {"text": text, "confidence": settings.confidence, "support": settings.support}
        route = {"connections": settings.connections, "direct": True, "redirect": False}
        return post_form(settings, self._url, form, "application/json", **route)

    def _resources(self, response: Response) -> list[_Resource]:
        if response.status != 200:
            raise status_fault(self._settings, response.status, response.headers.get("Retry-After"))
        try:
            return msgspec.json.decode(response.data, type=_Reply, strict=False).resources
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            symptom = "sent something other than annotations"
            raise wrong_address(self._settings, symptom, lasting=False) from error


def _located(resources: list[_Resource], text: str) -> list[Link]:
    """Spotlight counts UTF-16 units, of which a character beyond U+FFFF has two."""
    pairs = [found.start() + before for before, found in enumerate(_ASTRAL.finditer(text))]
    links = []
    for resource in resources:
        start = resource.offset - bisect_left(pairs, resource.offset)
        end = start + len(resource.phrase)
        if not 0 <= start < end <= len(text) or text[start:end].split() != resource.phrase.split():
            raise Refused("Spotlight's offsets do not fit this text")
        links.append(Link(start, end, _title(resource.uri), resource.score))
    return links


def _title(uri: str) -> str:
    """The prefix is the model's own, and a title may hold slashes."""
    _, found, name = uri.partition("/resource/")
    return decode_title(name if found else uri.split("/", 4)[-1])
