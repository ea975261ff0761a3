"""The category graph as the two files that `neo4j-admin database import full` reads."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from topicwalk.files.drafts import drafting
from topicwalk.pack import Pack

NODES, EDGES = "categories.csv", "subcategory_of.csv"


def write_import_files(pack: Pack, folder: Path, *, replace: bool = False) -> dict[str, int]:
    nodes = {
        "categoryID:ID": np.arange(len(pack.categories)),
        "categoryName": pack.categories.to_arrow(),
    }
    edges = {":START_ID": pack.parents.sources(), ":END_ID": pack.parents.targets}
    with drafting([folder / NODES, folder / EDGES], replace) as drafts:
        for columns, draft in zip((nodes, edges), drafts, strict=True):
            csv.write_csv(pa.table(columns), draft)
    return {"categories": len(pack.categories), "edges": len(pack.parents.targets)}


def import_arguments(folder: Path) -> list[str]:
    """What follows `neo4j-admin` to import the files into an empty database."""
    return [
        *("database", "import", "full", "neo4j", "--id-type=integer"),
        f"--nodes=Category={folder / NODES}",
        f"--relationships=SUBCATEGORY_OF={folder / EDGES}",
    ]
