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


def graph_credit(categories, members, mass):
    """What a node of weight 1 gives the topic with these members."""
    share = w.SMALLEST_MASS + sum(value * mass.get(c, 0) for c, value in members.items())
    inside = sum(weight * members.get(c, 0) for c, weight in categories.items())
    affinity = inside / sum(categories.values())
    lift = math.log1p(w.LIFT * affinity / share**w.LARGE_TOPIC_DISCOUNT)
    return (w.USUAL_MASS / share) ** w.SIZE_DISCOUNT * lift if affinity >= w.FAINTEST else 0


def measures(totals, length):
    powers = [total**w.SHARPNESS for total in totals]
    densities = [(total / w.HALF_RELEVANCE / (length + w.LENGTH_PRIOR)) ** 2 for total in totals]
    return [power / (sum(powers) or 1) for power in powers], [d / (1 + d) for d in densities]
