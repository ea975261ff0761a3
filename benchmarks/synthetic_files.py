"""Writing columns as SQL dumps in Wikimedia's layout, a million rows at a time."""

from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from topicwalk.sources.files import TEXT
from topicwalk.strings import Strings

# Each table's columns, and a row in which {} is a value and '{_}' a title.
_LAYOUTS = {
    "page": (
        "page_id page_namespace page_title page_is_redirect page_is_new page_random page_touched "
        "page_links_updated page_latest page_len page_content_model page_lang",
        "{},{},'{_}',{},0,0.644655711783,'20260608011539','20260608011539',1028931505,5754,"
        "'wikitext',NULL",
    ),
    "linktarget": ("lt_id lt_namespace lt_title", "{},{},'{_}'"),
    "categorylinks": (
        "cl_from cl_sortkey cl_timestamp cl_sortkey_prefix cl_type cl_collation_id cl_target_id",
        "{},'{_}','2026-02-17 13:31:43','','{}',1,{}",
    ),
    "redirect": ("rd_from rd_namespace rd_title rd_interwiki rd_fragment", "{},0,'{_}','',''"),
    "page_props": ("pp_page pp_propname pp_value pp_sortkey", "{},'{}','{}',NULL"),
}
_ROWS_PER_INSERT = 10_000


def joined(*parts):
    """Concatenate columns and single values, row by row."""
    columns = [pa.scalar(str(p), TEXT) if isinstance(p, str | int) else pa.array(p) for p in parts]
    return pc.binary_join_element_wise(*(c.cast(TEXT) for c in columns), pa.scalar("", TEXT))


def _as_title(names):
    names = Strings.from_arrow(pc.replace_substring(names, "'", "\\'"))
    data = np.where(names.data == ord(" "), np.uint8(ord("_")), names.data)
    return Strings(data, names.offsets).to_arrow()


@contextmanager
def sql_table(folder, table):
    columns, row = _LAYOUTS[table]
    first, *pieces = f"({row}),".split("{")

    def write(*values):
        parts = [first]
        for value, piece in zip(values, pieces, strict=True):
            kind, literal = piece.split("}")
            parts += [_as_title(value) if kind else value, literal]
        for rows in Strings.from_arrow(joined(*parts)).batches(_ROWS_PER_INSERT):
            file.write(
                f"INSERT INTO `{table}` VALUES ".encode() + rows.data[:-1].tobytes() + b";\n"
            )

    declared = ",\n".join(f"  `{column}` varbinary(255)" for column in columns.split())
    path = folder / f"synthwiki-20270101-{table}.sql.gz"
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        file.write(b"-- MariaDB dump 10.19\n--\n-- Host: localhost    Database: synthwiki\n")
        file.write(f"CREATE TABLE `{table}` (\n{declared}\n) ENGINE=InnoDB;\n".encode())
        yield write
        file.write(b"-- Dump completed on 2027-01-01\n")
