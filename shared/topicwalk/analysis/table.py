"""The table of all categories, as a file."""

from pathlib import Path

import pyarrow as pa

from topicwalk.analysis.analysis import Analysis
from topicwalk.output.writers import guarded


def write_table(analysis: Analysis, path: Path) -> None:
    """Parquet if the name ends so, and else CSV. The highest PageRank comes first."""
    order = analysis.ranking()
    names = analysis.names.take(order)
    columns = {name: values[order] for name, values in analysis.columns.items()}
    if path.suffix == ".parquet":
        from pyarrow import parquet

        parquet.write_table(pa.table({"category": names.to_arrow(), **columns}), path)
    else:
        from pyarrow import csv

        cells = pa.chunked_array(list(map(guarded, batch)) for batch in names.batches())
        csv.write_csv(pa.table({"category": cells, **columns}), path)
