"""A pack as N-Triples in DBpedia's vocabulary, which `--extractor sparql` can query."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from topicwalk.csr import Csr
from topicwalk.export.progress import Progress, unwatched
from topicwalk.files.drafts import drafting
from topicwalk.outside import dbpedia
from topicwalk.pack import Pack
from topicwalk.strings import Strings

_BATCH = 200_000
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


class _Relation(NamedTuple):
    """A triple for each pair of a place in `subjects` and a place in `objects`."""

    subjects: pa.Array
    predicate: str
    objects: pa.Array
    pairs: tuple[np.ndarray, np.ndarray]

    def lines(self) -> Iterator[Strings]:
        for at in range(0, len(self.pairs[0]), _BATCH):
            subjects = self.subjects.take(self.pairs[0][at : at + _BATCH])
            objects = self.objects.take(self.pairs[1][at : at + _BATCH])
            yield Strings.from_arrow(_joined(subjects, f" <{self.predicate}> ", objects, " .\n"))


def write_triples(
    pack: Pack, path: Path, *, replace: bool = False, progress: Progress = unwatched
) -> dict[str, int]:
    """An ending such as .gz or .bz2 compresses the file."""
    with drafting([path], replace) as (draft,), xopen(draft, "wb", threads=0) as file:
        file.write(_credits(pack).encode())
        relations = _relations(pack)
        done, total = 0, sum(len(relation.pairs[0]) for relation in relations)
        for relation in relations:
            for lines in relation.lines():
                file.write(lines.data.data)
                done += len(lines)
                progress(done, total)
    return {"triples": total}


def _credits(pack: Pack) -> str:
    """The pack's notes name its sources and their licences, which travel with the data."""
    about = "\n".join([f"Exported by topicwalk from {pack.manifest.source}", *pack.manifest.notes])
    return "".join(f"# {line}\n" for line in about.splitlines())


def _relations(pack: Pack) -> list[_Relation]:
    prefix = dbpedia.resource_prefix(pack.manifest.language)
    categories = _iris(f"{prefix}Category:", pack.categories)
    articles, redirects = _iris(prefix, pack.articles), _iris(prefix, pack.redirects)
    each = np.arange(len(categories))
    concept = pa.array([f"<{dbpedia.SKOS}Concept>"], pa.large_string())
    redirected = np.arange(len(redirects)), pack.redirect_targets
    return [
        _Relation(categories, _TYPE, concept, (each, np.zeros_like(each))),
        _Relation(categories, f"{dbpedia.SKOS}prefLabel", _literals(pack.categories), (each, each)),
        _Relation(categories, f"{dbpedia.SKOS}broader", categories, _pairs(pack.parents)),
        _Relation(articles, dbpedia.SUBJECT, categories, _pairs(pack.memberships)),
        _Relation(articles, dbpedia.LINKS, articles, _pairs(pack.links)),
        _Relation(redirects, dbpedia.REDIRECTS, articles, redirected),
    ]


def _pairs(rows: Csr) -> tuple[np.ndarray, np.ndarray]:
    return rows.sources(), rows.targets


def _iris(prefix: str, titles: Strings) -> pa.Array:
    """Only the few titles that need escapes pass through Python."""
    names = titles.to_arrow()
    odd = pc.match_substring_regex(names, dbpedia.ESCAPED)
    escaped = pa.array(map(dbpedia.encode_title, names.filter(odd).to_pylist()), names.type)
    encoded = pc.replace_with_mask(pc.replace_substring(names, " ", "_"), odd, escaped)
    return _joined(f"<{prefix}", encoded, ">")


def _literals(titles: Strings) -> pa.Array:
    names = titles.to_arrow()
    for character, escape in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r")):
        names = pc.replace_substring(names, character, escape)
    return _joined('"', names, '"')


def _joined(*parts: pa.Array | str) -> pa.Array:
    terms = (pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, ""))
    return pc.binary_join_element_wise(*terms)
