"""The method `weighted` in plain Python, straight from docs/how-it-works.md."""

import math
from collections import Counter, defaultdict

from topicwalk.vectorize import membership
from topicwalk.vectorize import weighting as w

BANDS = 1024


def walk(parents, seeds, closed=()):
    """Each category's membership. Those of one band are settled together."""
    settled, top = {}, BANDS + 1
    while top:
        offers = {}
        for category, own in parents.items():
            if category not in settled and category not in closed:
                known = [settled[parent] for parent in own if parent in settled]
                value = membership.DECAY * math.sqrt(
                    max(known, default=0) * sum(known) / (len(own) or 1)
                )
                ways = [(min(int(value * BANDS), top - 1), value)] * (value >= membership.WEAKEST)
                ways += (
                    [(int(seeds[category] * BANDS), seeds[category])] if category in seeds else []
                )
                if ways:
                    offers[category] = max(ways)
        top = max((band for band, _ in offers.values()), default=0)
        settled |= {category: value for category, (band, value) in offers.items() if band == top}
    return settled


def damped(mentions):
    """Pairs of a node and a weight. The nth mention of a node adds what makes them count √n."""
    seen = Counter()
    for node, weight in mentions:
        seen[node] += 1
        yield node, weight * (math.sqrt(seen[node]) - math.sqrt(seen[node] - 1))


def masses(nodes, least):
    """The share of all nodes that each category holds. A node maps categories to weights."""
    held = defaultdict(float)
    for categories in nodes:
        for category, weight in categories.items():
            held[category] += weight
    total = max(sum(held.values()), least)
    return {category: weight / total for category, weight in held.items()}


def share_of(members, mass):
    return w.SMALLEST_MASS + sum(value * mass.get(c, 0) for c, value in members.items())


def scale(share):
    return (w.USUAL_MASS / share) ** w.SIZE_DISCOUNT


def graph_credit(categories, members, share):
    """What a node of weight 1 gives the topic with these members."""
    inside = sum(weight * members.get(c, 0) for c, weight in categories.items())
    affinity = inside / sum(categories.values())
    lift = math.log1p(w.LIFT * affinity / share**w.LARGE_TOPIC_DISCOUNT)
    return scale(share) * lift if affinity >= w.FAINTEST else 0


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def cosine(vectors, direction):
    """`vectors` are the mentions', times their weights."""
    total = [sum(column) for column in zip(*vectors, strict=True)]
    return dot(total, direction) / math.sqrt(dot(total, total) + w.VECTOR_PRIOR) if total else 0


def trusts(directions, coverages):
    units = [[x / math.hypot(*each) for x in each] for each in directions]
    nearest = [max(0, *(dot(a, b) for b in units if b is not a)) for a in units]
    confusions = [near * (1 - coverage) for near, coverage in zip(nearest, coverages, strict=True)]
    mean = sum(confusions) / len(units)
    in_list = w.LEAST_TRUST + (1 - w.LEAST_TRUST) / (1 + (mean / w.LIST_CONFUSION) ** 4)
    for unit in units:
        nearness = [min(max(dot(unit, other), 0), 0.3) ** 2 for other in units]
        yield in_list / (1 + (dot(nearness, confusions) / sum(nearness) / w.NEAR_CONFUSION) ** 6)


def total(graph, keywords=0, name_words=0, cosine=0, coverage=1, trust=1):
    """The first three are densities."""
    if not graph + keywords + name_words and cosine < w.LEAST_COSINE:
        return 0
    trust *= coverage + w.NARROW_GRAPH * (1 - coverage)
    vectors = w.VECTORS_WEIGHT * (w.BROAD_VECTORS * coverage + 1 - coverage) * cosine
    both = trust * (graph + w.GRAPH_ROOT * math.sqrt(graph)) + vectors
    return max(both, 0) + w.KEYWORDS_WEIGHT * keywords + w.NAME_WORDS_WEIGHT * name_words


def scores(totals):
    powers = [each**w.SHARPNESS for each in totals]
    return [power / (sum(powers) or 1) for power in powers]


def relevance(graph, keywords=0, name_words=0, cosine=None, coverage=1, spread=0, share=None):
    """`cosine` is None for a topic without a direction."""
    both, narrow = coverage * w.PLAIN_RELEVANCE * graph, 1 - coverage
    if cosine is not None:
        both = coverage * w.GRAPH_RELEVANCE * graph / scale(share) ** w.SIZE_RELEVANCE
        slope = coverage * w.BROAD_VECTOR_RELEVANCE + narrow * w.NARROW_VECTOR_RELEVANCE
        both += slope * (cosine - narrow * (w.NARROW_CHANCE + w.SPREAD_CHANCE * spread))
    odds = (max(both, 0) + w.PLAIN_RELEVANCE * (keywords + name_words)) ** 2
    return odds / (1 + odds)
