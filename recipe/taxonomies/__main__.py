"""Writes the tables of the built-in taxonomies, from their publishers' files and our own terms.

Only ids, names and structure are taken from the publishers, and none of their definitions.
"""

import argparse
import gzip
from pathlib import Path

from topicwalk.topics.files import topics_option
from topicwalk.topics.taxonomies import table_path

PUBLISHED = {"iptc": "iptc-media-topics.json*", "iab": "iab-content-*.tsv*"}


def terms_of(name: str) -> dict[str, str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(": ") for line in lines if not line.startswith("#"))


def table(name: str, published: Path) -> str:
    entries, terms = topics_option(published), terms_of(name)
    if unused := terms.keys() - {entry["name"] for entry in entries}:
        raise SystemExit(f"{name}.txt has terms for what {published} lacks: {sorted(unused)}")
    rows = [("id", "parent", "name", "description")]
    rows += [
        (e["id"], "|".join(e["parents"]), e["name"], terms.get(e["name"], "")) for e in entries
    ]
    print(f"{name}: {len(entries):,} topics, {sum(bool(row[3]) for row in rows[1:]):,} with terms")
    return "".join("\t".join(row) + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.taxonomies", description=__doc__)
    parser.add_argument("sources", type=Path, help=f"a folder with {', '.join(PUBLISHED.values())}")
    sources = parser.parse_args().sources
    for name, pattern in PUBLISHED.items():
        text = table(name, max(sources.glob(pattern)))
        table_path(name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
