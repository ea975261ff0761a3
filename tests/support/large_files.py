"""Awkward files of each format, large enough for parts of `PART` bytes, and the kind they get."""

import bz2
import csv
import gzip
import io
import json
import random
import tarfile
import zipfile

import openpyxl
import py7zr
import pyarrow as pa
import pyarrow.parquet as pq

from support.wikis import SMALL, xml_dump, xml_page
from topicwalk.documents.parts import Members, Parsed, Ranges, RowGroups, Run

PART = 3_000
RNG = random.Random(1)
TEXTS = [f"{RNG.randbytes(RNG.randrange(200)).hex(' ', 4)} café" for _ in range(900)]


def json_lines():
    lines = [json.dumps({"id": f"d{n}", "text": text, "n": n}) for n, text in enumerate(TEXTS)]
    for n, odd in enumerate(["", "{broken", '{"text": "No id"}', '{"text": 7}', "\r", " "] * 9):
        lines[11 + 16 * n] = odd
    lines[500] = json.dumps({"id": "long", "text": "word " * 9_000})
    return "\n".join(lines).encode()


def table(delimiter=",", encoding="utf-8"):
    file = io.StringIO()
    odd = ["", '\nsaid "so"\r\n', "\n\n"]
    rows = ([text + odd[n % 3], n] for n, text in enumerate(TEXTS))
    csv.writer(file, delimiter=delimiter).writerows([["Export"], [], ["text", "n"], *rows])
    stray = f'a 5" disk{delimiter}1\r\n"closed" early{delimiter}"2\r\n'
    return file.getvalue().replace("00\r\n", f"00\r\n{stray}").encode(encoding)


def posts(middle=""):
    rows = [f'  <row Id="{n}" Body="&lt;p&gt;{text}" />\r\n' for n, text in enumerate(TEXTS)]
    rows[700] = '  <row Id="700" Body="never closed />\n'
    rows[400] += middle
    return f'<?xml version="1.0"?>\n<posts>\n{"".join(rows)}</posts>'.encode()


def wiki(middle=""):
    pages = [xml_page(n + 1, n % 5 // 4, f"T{n}", f"[[{text}]]") for n, text in enumerate(TEXTS)]
    pages[400] += middle
    return xml_dump(SMALL, pages)


def cirrus():
    pages = ({"title": f"T{n}", "namespace": n % 5 // 4, "text": t} for n, t in enumerate(TEXTS))
    lines = (f'{{"index":{{"_id":"{n}"}}}}\n{json.dumps(page)}\n' for n, page in enumerate(pages))
    return "".join(lines).replace('"title": "T700"', "broken").encode()


def parquet():
    file, texts = io.BytesIO(), [None if n % 97 == 5 else text for n, text in enumerate(TEXTS)]
    pq.write_table(pa.table({"text": texts, "n": range(len(texts))}), file, row_group_size=25)
    return file.getvalue()


def streams(data, size=7_001):
    return b"".join(bz2.compress(data[at : at + size]) for at in range(0, len(data), size))


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def seven_zipped(name, data):
    with py7zr.SevenZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(data, name)
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for text in "text", *TEXTS:
        book.active.append([text])
    book.save(file := io.BytesIO())
    return file.getvalue()


MEMBERS = {f"{n}.txt": text.encode() for n, text in enumerate(TEXTS[:40])}
MEMBERS |= {"8.xlsx": workbook(), "9.parquet": parquet()}
MEMBERS |= {"2.png": b"\x89PNG", "3.jsonl": json_lines(), "4.csv": table(), "5.jsonl": b""}
MEMBERS |= {"6.json": json.dumps(TEXTS).encode(), "7.xml": wiki("<page><a></page>")}
FILES = {
    "a.jsonl": (json_lines(), Ranges),
    "crlf.jsonl": (b"\xef\xbb\xbf" + json_lines().replace(b"\n", b"\r\n"), Ranges),
    "cr.jsonl": (json_lines().replace(b"\n", b"\r"), Ranges),
    "blocks.jsonl.bz2": (bz2.compress(json_lines(), 1), Ranges),
    "streams.jsonl.bz2": (streams(json_lines()), Ranges),
    "a.jsonl.gz": (gzip.compress(json_lines()), Run),
    "utf16.jsonl": (json_lines().decode().encode("utf-16"), Run),
    "lines.txt": ("\n\n".join(TEXTS).encode(), Ranges),
    "lines.txt.gz": (gzip.compress("\n\n".join(TEXTS).encode()), Run),
    "a.csv": (table(), Run),
    "windows.csv": (table(";", "cp1252"), Run),
    "a.tsv.bz2": (streams(table("\t")), Run),
    "Posts.xml": (posts(), Ranges),
    "comment.xml": (posts("<!--" + '<row Id="0" Body="No" />' * 2_000 + "-->"), Ranges),
    "comment.xml.gz": (gzip.compress(posts("<!--" + '<row Id="0" />' * 3_000 + "-->")), Run),
    "wiki.xml": (wiki(), Ranges),
    "wiki.xml.bz2": (streams(wiki()), Ranges),
    "wiki.xml.gz": (gzip.compress(wiki()), Run),
    "cdata.xml": (wiki("<![CDATA[" + "</page><page>" * 3_000 + "]]>"), Ranges),
    "cirrus.json.bz2": (streams(cirrus()), Ranges),
    "a.parquet": (parquet(), RowGroups),
    "array.json": (json.dumps(TEXTS).encode(), Parsed),
    "a.xlsx": (workbook(), Parsed),
    "site.7z": (seven_zipped("Posts.xml", posts()), Run),
    "many.zip": (zipped(MEMBERS), Members),
    "many.tar.gz": (tarred(MEMBERS), Members),
}


def saved(folder, name, data=None):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(FILES[name][0] if data is None else data)
    return folder / name
