"""The built-in taxonomies, whose tables `python -m recipe.taxonomies` writes.

IPTC Media Topics: copyright IPTC, https://iptc.org, CC BY 4.0. IAB Content Taxonomy 3.1: copyright
IAB Tech Lab, CC BY 3.0. Ids, names and structure are theirs. The descriptions are model-written.
"""

import gzip
from pathlib import Path
from typing import Any

from topicwalk.topics.sheets import text_sheet


def table_path(name: str) -> Path:
    return Path(__file__).with_name("tables") / f"{name}.tsv.gz"


def taxonomy(name: str) -> list[dict[str, Any]]:
    """As the entries of a topics file."""
    path = table_path(name)
    return text_sheet(gzip.decompress(path.read_bytes()).decode(), path) or []
