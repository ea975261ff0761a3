"""Remakes the starter pack's tables from their sources."""

import argparse
import sys
from pathlib import Path

from recipe import taxonomy
from recipe.maker import TableMaker
from recipe.sources import CACHE
from topicwalk.pack.starter import TABLES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe", description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="for sources and vectors")
    parser.add_argument("--output", type=Path, default=TABLES, help="the folder for the tables")
    parser.add_argument("--sections", type=Path, required=True, help="the level 5 vital articles")
    parser.add_argument("--counts", type=Path, required=True, help="with anchors and phrases")
    arguments = parser.parse_args()
    categories = taxonomy.read_categories()
    if faults := list(taxonomy.faults(categories)):
        sys.exit("Mend recipe/graph first:\n" + "\n".join(faults))
    for folder in (arguments.cache, arguments.output):
        folder.mkdir(parents=True, exist_ok=True)
    maker = TableMaker(categories, arguments.cache)
    maker.write(arguments.output, arguments.sections, arguments.counts)
    counts = len(categories), len(maker.entries)
    print("{:,} categories, {:,} words".format(*counts))


if __name__ == "__main__":
    main()
