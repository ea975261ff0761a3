"""The replies of DBpedia Spotlight's protocol. Every value in them is a string."""

import functools
import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from topicwalk.annotate.spots import Spot, Spotter
from topicwalk.errors import OptionsError
from topicwalk.outside.dbpedia import encode_title, resource_prefix
from topicwalk.pack import Pack
from topicwalk_services.gateway.models import SpotlightQuery

Reply = dict[str, Any]

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REMEMBERED = 100_000


class Replies:
    def __init__(self, pack: Pack) -> None:
        self._pack, self._spotter = pack, Spotter(pack)
        self._prefix = resource_prefix(pack.manifest.language.replace("simple", "en"))
        self._facts = functools.lru_cache(_REMEMBERED)(self._look_up)

    def annotate(self, query: SpotlightQuery) -> Reply:
        """Without a match there is no `Resources`."""
        text, offset, resources = query.text, _offsets(query.text), []
        for start, end, candidates in self._chosen(query):
            score, article = candidates[0]
            _, name, support = self._facts(article)
            resources.append(
                {
                    "@URI": self._prefix + name,
                    "@support": str(support),
                    "@types": "",
                    "@surfaceForm": text[start:end],
                    "@offset": str(offset(start)),
                    "@similarityScore": f"{score:.6f}",
                    "@percentageOfSecondRank": _of_second_rank(candidates, 0),
                }
            )
        asked = {"@confidence": str(query.confidence), "@support": str(query.support)}
        reply = {"@text": text, **asked, "@types": "", "@sparql": "", "@policy": query.policy}
        return reply | {"Resources": resources} if resources else reply

    def candidates(self, query: SpotlightQuery) -> Reply:
        """The phrases that `annotate` gives, each with the candidates that pass both filters."""
        spots = self._chosen(query)
        forms = _surface_forms(query.text, spots)
        for form, (*_, candidates) in zip(forms, spots, strict=True):
            kept = [
                (score, article)
                for score, article in candidates
                if score >= query.confidence and self._facts(article)[2] >= query.support
            ]
            form["resource"] = _one_or_list([self._resource(kept, at) for at in range(len(kept))])
        return _annotation(query.text, forms)

    def spot(self, query: SpotlightQuery) -> Reply:
        """Also the phrases that are too ambiguous to link, if some candidate is likely right."""
        self._check_support(query)
        spots = [
            spot
            for spot in self._spotter.spots(query.text, 0, unlinked=True)
            if sum(s for s, a in spot[2] if self._facts(a)[2] >= query.support)
            >= max(query.confidence, 1e-9)
        ]
        return _annotation(query.text, _surface_forms(query.text, spots))

    def _chosen(self, query: SpotlightQuery) -> list[Spot]:
        self._check_support(query)
        spots = self._spotter.spots(query.text, query.confidence)
        if query.support <= 0:
            return spots
        return [spot for spot in spots if self._facts(spot[2][0][1])[2] >= query.support]

    def _check_support(self, query: SpotlightQuery) -> None:
        if query.support > 0 and not len(self._pack.inlinks):
            raise OptionsError(
                f"support: the pack {self._pack.name!r} has no counts of links. Leave it out, or "
                "build the pack again from a dump with article text"
            )

    def _resource(self, candidates: list[tuple[float, int]], rank: int) -> Reply:
        score, article = candidates[rank]
        title, name, support = self._facts(article)
        return {
            "@label": title,
            "@uri": name,
            "@contextualScore": f"{score:.6f}",
            "@percentageOfSecondRank": _of_second_rank(candidates, rank),
            "@support": str(support),
            "@priorScore": f"{support / self._all_links:.12f}",
            "@finalScore": f"{score:.6f}",
            "@types": "",
        }

    @functools.cached_property
    def _all_links(self) -> int:
        return int(self._pack.inlinks.sum()) or 1

    def _look_up(self, article: int) -> tuple[str, str, int]:
        title, inlinks = self._pack.articles[article], self._pack.inlinks
        return title, encode_title(title), int(inlinks[article]) if len(inlinks) else 0


def _offsets(text: str) -> Callable[[int], int]:
    """From code points to UTF-16 units, of which a character beyond U+FFFF has two."""
    wide = [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]
    return (lambda start: start + bisect_left(wide, start)) if wide else int


def _of_second_rank(candidates: list[tuple[float, int]], rank: int) -> str:
    if rank + 1 == len(candidates):
        return "0.0"
    return f"{candidates[rank + 1][0] / max(candidates[rank][0], 1e-30):.6f}"


def _surface_forms(text: str, spots: list[Spot]) -> list[Reply]:
    offset = _offsets(text)
    return [{"@name": text[start:end], "@offset": str(offset(start))} for start, end, _ in spots]


def _one_or_list(items: list[Reply]) -> Reply | list[Reply]:
    """Spotlight makes its JSON from XML, so a list of one is that one."""
    return items[0] if len(items) == 1 else items


def _annotation(text: str, forms: list[Reply]) -> Reply:
    found = {"surfaceForm": _one_or_list(forms)} if forms else {}
    return {"annotation": {"@text": text, **found}}


def as_xml(reply: Reply) -> bytes:
    """A character that XML cannot hold becomes a space, so that offsets stay."""
    from lxml import etree

    def fill(element: Any, content: Reply) -> Any:
        for name, value in content.items():
            if name.startswith("@"):
                element.set(name[1:], _NOT_IN_XML.sub(" ", value))
            elif name == "Resources":
                fill(etree.SubElement(element, name), {"Resource": value})
            else:
                for each in value if isinstance(value, list) else [value]:
                    fill(etree.SubElement(element, name), each)
        return element

    name = "annotation" if "annotation" in reply else "Annotation"
    root = fill(etree.Element(name), reply.get(name, reply))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
