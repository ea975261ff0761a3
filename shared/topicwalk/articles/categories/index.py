"""A wiki's links and memberships, arranged so that one article's surroundings are quick to read."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from topicwalk.articles import spelling
from topicwalk.csr import Csr
from topicwalk.errors import PackError
from topicwalk.pack import Pack
from topicwalk.pack.arrays import Arrays, ArrayWriter
from topicwalk.strings import Strings, frozen

# A neighbour is stored as `article << 2 | directions`.
OUT, IN = 1, 2
MAX_NEIGHBOURS = 256
_TITLES_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Index:
    """No row of `neighbours` or `namesakes` is longer than `MAX_NEIGHBOURS`, whatever the hubs.

    An article is its own neighbour, so that two linked articles have neighbours in common.
    `rarity` says how much it tells to share an article as a neighbour of any kind, as a target,
    and as a source. Features of titles are hashed into buckets: `title_rarity` has one number
    for each bucket, and `namesakes` the articles whose title has a word stem in it.
    """

    neighbours: Csr
    rarity: np.ndarray
    lengths: np.ndarray
    title_rarity: np.ndarray
    namesakes: Csr
    memberships: Csr
    members: Csr

    @staticmethod
    def build(pack: Pack, memberships: Csr) -> Index:
        size = len(pack.articles)
        neighbours, degrees = _neighbours(pack.links)
        rarity = _rarity(degrees, size)
        owners, others = neighbours.sources(), neighbours.targets >> 2
        lengths = np.sqrt(np.bincount(owners, np.square(rarity[:, 0])[others], size))
        del owners, others
        title_rarity, namesakes = _titles(pack.articles)
        members = memberships.transposed(len(pack.categories))
        return Index(
            _frozen(neighbours),
            rarity,
            frozen(lengths.astype(np.float32)),
            title_rarity,
            _frozen(namesakes),
            _frozen(memberships),
            members,
        )

    def save(self, writer: ArrayWriter) -> None:
        for name, value in vars(self).items():
            writer.add(name, value)

    @staticmethod
    def load(arrays: Arrays) -> Index:
        parts = [arrays.csr(f.name) if f.type == "Csr" else arrays[f.name] for f in fields(Index)]
        return Index(*parts)  # type: ignore[arg-type]

    def buckets(self, keys: np.ndarray) -> np.ndarray:
        return _buckets(keys, len(self.title_rarity))


def require_links(pack: Pack) -> None:
    if len(pack.links.targets) == 0:
        raise PackError(
            f"the pack {pack.name!r} has no links between articles: choose one with --pack that "
            "was built with them (see 'topicwalk pack build --help', or add links.tsv)"
        )


def lengths_of(rows: Csr, ids: np.ndarray) -> np.ndarray:
    """The lengths of a few rows, without a pass over all of them."""
    return rows.offsets[ids + 1] - rows.offsets[ids]


def _frozen(rows: Csr) -> Csr:
    """As a loaded index has them, so that kernels are compiled once."""
    return Csr(*map(frozen, rows))


def _buckets(keys: np.ndarray, count: int) -> np.ndarray:
    return (keys >> np.uint64(4) & np.uint64(count - 1)).astype(np.int32)


def _rarity(counts: np.ndarray, size: int) -> np.ndarray:
    return frozen(np.sqrt(np.log1p(size / (counts + 1))).astype(np.float32))


def _neighbours(links: Csr) -> tuple[Csr, np.ndarray]:
    from scipy.sparse import eye_array

    size = links.size
    out = links.to_scipy(size).astype(np.int8).maximum(eye_array(size, dtype=np.int8, format="csr"))
    both = out * np.int8(OUT) + out.T.tocsr() * np.int8(IN)
    sizes = np.diff(both.indptr), np.bincount(out.indices, minlength=size), np.diff(out.indptr)
    rows = Csr.from_scipy(both, weighted=False)
    kept = _rarest(rows, sizes[0])
    return Csr(rows.offsets, rows.targets << 2 | both.data).where(kept), np.column_stack(sizes)


def _rarest(rows: Csr, degrees: np.ndarray) -> np.ndarray:
    """Marks the targets that each row keeps: itself, and those with the fewest links."""
    kept = np.ones(len(rows.targets), bool)
    for row in np.flatnonzero(rows.lengths() > MAX_NEIGHBOURS).tolist():
        targets = rows.row(row)
        order = np.argsort(degrees[targets] * (targets != row), kind="stable")
        kept[rows.offsets[row] + order[MAX_NEIGHBOURS:]] = False
    return kept


def _titles(titles: Strings) -> tuple[np.ndarray, Csr]:
    count = 1 << min(max(len(titles) * 32, 1 << 12).bit_length(), 23)
    seen = np.zeros(count, np.int64)
    stems, owners = [], []
    for start in range(0, len(titles), _TITLES_AT_ONCE):
        keys = spelling.hash_features(titles.slice(start, start + _TITLES_AT_ONCE).to_list())
        buckets = _buckets(keys.targets, count)
        seen += np.bincount(buckets, minlength=count)
        is_stem = spelling.kinds_of(keys.targets) == spelling.PREFIX
        stems.append(buckets[is_stem])
        owners.append(keys.sources()[is_stem] + start)
    namesakes = Csr.from_pairs(np.concatenate(stems), np.concatenate(owners), count)
    telling = (namesakes.lengths() <= MAX_NEIGHBOURS)[namesakes.sources()]
    return _rarity(seen, len(titles)), namesakes.where(telling)
