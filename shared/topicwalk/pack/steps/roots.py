"""Which category is the root, and what reaches it."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from topicwalk.csr import Csr
from topicwalk.errors import PackError
from topicwalk.pack.maintenance import maintenance_names
from topicwalk.pack.names import Names

# The English and the Simple English Wikipedia have more above these, but nothing topical. Each
# comes with the share of categories that it must hold, since a taxonomy may have "Articles" too.
_KNOWN = {"Main topic classifications": 0.0, "Articles": 0.5}
_TRIED = 30
_OFFERED = 8


def descend(children: Csr, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The categories at or below `top`, nearest first, and the parent that led to each."""
    return breadth_first_order(children.to_scipy(children.size), top)


def choose_root(wanted: str | None, names: Names, parents: Csr, children: Csr) -> int:
    tops = np.flatnonzero((parents.lengths() == 0) & (children.lengths() > 0))
    if len(tops) > 1:
        tops = tops[~maintenance_names(names.take(tops))]
    if wanted is not None:
        found = [names.find(wanted), names.find(wanted.partition(":")[2])]
        problem = f"there is no visible category {wanted!r}"
    else:
        found = [_known_root(name, share, names, children) for name, share in _KNOWN.items()]
        found += tops.tolist() if len(tops) == 1 else []
        problem = "cannot tell the root category"
    for root in found:
        if root >= 0:
            return root
    raise PackError(f"{problem}: name one with --root. {offer_roots(names, parents, children)}")


def _known_root(name: str, share: float, names: Names, children: Csr) -> int:
    top = names.find(name)
    return top if top >= 0 and len(descend(children, top)[0]) > max(share * len(names), 1) else -1


def offer_roots(names: Names, parents: Csr, children: Csr) -> str:
    """Try the categories without parents that have the most within two steps below them."""
    fanout = children.lengths()
    below = fanout + np.bincount(children.sources(), fanout[children.targets], children.size)
    tried = np.lexsort((-below, (parents.lengths() > 0) | (fanout == 0)))[:_TRIED].tolist()
    reach = {top: len(descend(children, top)[0]) for top in tried}
    best = sorted(reach, key=lambda top: -reach[top])[:_OFFERED]
    offers = (f"{names[top]!r} ({reach[top]:,})" for top in best)
    return f"Candidates, with how many categories each holds: {', '.join(offers)}"
