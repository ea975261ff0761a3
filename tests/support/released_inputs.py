"""Inputs that 0.1.0 decoded or counted otherwise. Each document has a mark such as <7>."""

import gzip
import json

from support.reading import parquet, workbook, zipped

CHUNK_ROWS = 3
WESTERN = [f"Le café était très apprécié à Noël <{n}>" for n in range(30)]
POLISH = [f"Sąd wydał wyrok, a piłkarze wygrali finał <{n}>" for n in range(30)]
WITH_NULLS = [cell for n, text in enumerate(WESTERN) for cell in [text, *[""] * (n % 4 == 1)]]
ROWS = [{"text": text} for text in WESTERN]


def lines(*rows, encoding="cp1252"):
    return "".join(f"{row}\r\n" for row in rows).encode(encoding)


JSON_LINES = lines(*(json.dumps(row, ensure_ascii=False) for row in ROWS))
TABLE = lines("n;text", *(f'{n};"{text}\nmore"' for n, text in enumerate(WESTERN)))
MAIL = "From a Thu Jan  1 00:00:00 2026\nSubject: T\n\n{}\n".format

FINISHED = {
    "JSON Lines": {"a.jsonl": JSON_LINES},
    "gzip": {"a.jsonl.gz": gzip.compress(JSON_LINES)},
    "array": {"a.json": json.dumps(ROWS, ensure_ascii=False, indent=1).encode("cp1252")},
    "table": {"a.csv": TABLE},
    "title": {"a.csv": lines("Export", "") + TABLE},
    "UTF-16": {"a.csv": TABLE.decode("cp1252").encode("utf-16")},
    "Polish names": {
        "a.csv": lines(
            "id;treść", *(f"ż{n};{text}" for n, text in enumerate(POLISH)), encoding="cp1250"
        )
    },
    "posts": {"Posts.xml": lines("<posts>", *(f'<row Body="{t}"/>' for t in WESTERN), "</posts>")},
    "null texts": {"a.csv": lines("text", *(f'"{text}"' for text in WITH_NULLS))},
    "null texts and an index": {
        "a.csv": lines(",text", *(f"{n},{text}" for n, text in enumerate(WITH_NULLS)))
    },
    "workbook": {"a.xlsx": workbook(Data=[["text"], *([text] for text in WITH_NULLS)])},
    "Parquet": {"a.parquet": parquet({"text": WITH_NULLS}, row_group_size=7)},
    "many files": {
        "a.png": b"\x89PNG",
        "b.zip": zipped({"a.txt": "<30>", "b.png": b"\x89PNG", "c.csv": TABLE}),
        "c.txt": "<31>",
    },
    "articles": {"a.csv": lines("title", *(f'"{text}"' for text in WITH_NULLS))},
}
FINISHED["posts"]["Posts.xml"] = FINISHED["posts"]["Posts.xml"].replace(b" <", b" &amp;lt;")

_TWO = {"a.txt": "<30>", "b.txt": "<31>"}
REFUSED = {
    "a row taken for the header": {
        "a.csv": lines(
            "Ref,Kind,Details,",
            f"a,call,{WESTERN[0]},",
            f"b,text,{WESTERN[1]},soon",
            *(f"c,call,{text}," for text in WESTERN[2:]),
        )
    },
    "mail as one text": _TWO | {"c.txt": lines(*map(MAIL, WESTERN))},
    "an object as one row": _TWO
    | {"c.json": json.dumps({"message": "ok", "replies": [{"message": t} for t in WESTERN]})},
    "a repaired quote": {"a.csv": lines("n,text", '0,"open', *(f"1,{t}" for t in WESTERN))},
    "bare separators": {"a.csv": lines("text", ",", *WESTERN)},
}
INPUTS = FINISHED | REFUSED
