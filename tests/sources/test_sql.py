import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.wikis import sql_dump
from topicwalk.errors import InputError
from topicwalk.sources import sql
from topicwalk.sources.sql_tuples import NUMBER, TEXT, TITLE

HEAD = (
    b"CREATE TABLE `t` (`id` int(8), `kind` enum('a','b'), `name` blob, KEY `k` (`id`,`name`));\n"
)


def read(content, **wanted):
    batches = sql.read_batches(io.BytesIO(content), "t.sql", sql.read_header(content), wanted)
    return [tuple(row[name] for name in wanted) for b in batches for row in b.to_pylist()]


awkward = st.lists(
    st.sampled_from(["),(", "'", "\\", ");\n", "INSERT INTO `t` VALUES (", "_", "é", "\0", "NULL"])
).map("".join)
rows = st.lists(
    st.tuples(
        st.integers(-(2**62), 2**62),
        st.binary() | st.none() | st.floats(allow_nan=False),
        awkward | st.text(),
    )
)


@given(rows, st.booleans(), st.integers(1, 4), st.integers(1, 200))
def test_rows_come_back_in_both_layouts_wherever_blocks_end(rows, row_a_line, per_insert, block):
    content = sql_dump(
        "t", ["id", "key", "name"], rows, row_a_line=row_a_line, per_insert=per_insert
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sql, "BLOCK_BYTES", block)
        assert read(content, name=TEXT, id=NUMBER) == [(name, number) for number, _, name in rows]


def test_every_cut_is_noticed():
    content = sql_dump("t", ["id", "name"], [(n, "a');") for n in range(5)], per_insert=2)
    for end in range(content.index(b"ENGINE") + 14, content.index(b"ENABLE KEYS")):
        with pytest.raises(InputError, match=r"t\.sql is cut off"):
            read(content[:end], id=NUMBER)


def test_what_other_dump_programs_write():
    content = HEAD + (
        b"INSERT IGNORE INTO `t` (`id`, `kind`, `name`) VALUES (1, 'a', _binary 'It''s_so' ),\r\n"
        b"(NULL,'b',0x415F42);INSERT INTO t VALUES ('3','a',NULL);"
    )
    assert read(content, id=NUMBER, name=TITLE) == [(1, "It's so"), (-1, "A B"), (3, "")]


def test_a_title_cut_inside_a_character_spoils_no_other():
    content = sql_dump("t", ["name"], [(b"caf\xc3",), (b"\xa9",), ("é",)])
    assert read(content, name=TITLE) == [("caf\ufffd",), ("\ufffd",), ("é",)]


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (b"INSERT INTO `t` VALUES (1,'a','x'),(2,'a');", "row 2 does not fit the 3 columns"),
        (b"INSERT INTO `t` VALUES (1,'a','x',4);", "row 1 does not fit"),
        (b"INSERT INTO `t` (`name`,`kind`,`id`) VALUES ('x','a',1);", "other columns"),
        (b"INSERT INTO `u` VALUES (1);", "several tables"),
    ],
)
def test_rows_that_would_be_misread_are_refused(statements, message):
    with pytest.raises(InputError, match=message):
        read(HEAD + statements, id=NUMBER)


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="no column title"):
        read(HEAD, title=TITLE)


def test_names_need_no_quotes():
    content = (
        b"CREATE TABLE t (\n id decimal(10, 2) COMMENT 'one, or two',\n name text,\n"
        b" PRIMARY KEY (id, name),\n KEY k (name)\n);\nINSERT INTO t VALUES (1,'a');"
    )
    assert read(content, id=NUMBER, name=TEXT) == [(1, "a")]


def test_only_a_dump_that_opens_something_must_close_it():
    banner, rows = b"-- MariaDB dump 10.19\n", HEAD + b"INSERT INTO `t` VALUES (1,'a','x');\n"
    assert read(banner + rows, id=NUMBER) == [(1,)]
    with pytest.raises(InputError, match="cut off"):
        read(banner + b"/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;\n" + rows, id=NUMBER)
