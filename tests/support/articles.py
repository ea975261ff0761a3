"""A small wiki whose links follow its categories, and pages whose categories tell their types."""

import random

from support.packs import make_pack

SUBJECTS = {"Birds": "Bird", "Rivers": "River", "Operas": "Opera", "Comets": "Comet"}
EDGES = [
    ("Nature", "Root"),
    ("Arts", "Root"),
    ("Birds", "Nature"),
    ("Rivers", "Nature"),
    ("Comets", "Nature"),
    ("Operas", "Arts"),
    ("Lucky things", "Root"),
]


def wiki_tables(size=15):
    """'Bird 0' to 'Bird 14' and so on. 'Stray' has no category, and 'Misfit' a wrong one."""
    rng = random.Random(0)
    groups = {name: [f"{stem} {n}" for n in range(size)] for name, stem in SUBJECTS.items()}
    everyone = [title for titles in groups.values() for title in titles]
    articles = [(title, name) for name, titles in groups.items() for title in titles]
    links = [
        (title, target)
        for titles in groups.values()
        for title in titles
        for target in [*rng.sample(titles, 5), rng.choice(everyone)]
    ]
    links += [("Stray", f"Bird {n}") for n in range(6)] + [("Bird 7", "Stray")]
    links += [("Misfit", f"Comet {n}") for n in range(6)] + [("Comet 7", "Misfit")]
    articles += [("Misfit", "Operas"), ("Hermit", "Rivers")]
    return {"categories": EDGES, "articles": articles, "links": links}


def wiki_pack(tmp_path, **changes):
    tables = wiki_tables() | {"redirects": [("Waif", "Stray")]} | changes
    return make_pack(tmp_path, root="Root", **tables)


def typed_rows(count=20):
    places = ["Peru", "Japan", "Kenya", "Chile", "Norway"]
    patterns = {
        "city": ["Cities in {place}", "Populated places established in {year}"],
        "person": ["{year} births", "Writers from {place}"],
        "album": ["{year} albums", "Albums recorded in {place}"],
    }
    return [
        {
            "id": f"{type_}{n}",
            "categories": [name.format(place=places[n % 5], year=1900 + n) for name in names],
            "types": [type_],
        }
        for n in range(count)
        for type_, names in patterns.items()
    ]
