"""The reader alone: its speed, its memory, its refusals, and what libraries would give instead."""

import csv
import gzip
import io
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import openpyxl
from lxml import etree
from resiliparse.extract.html2text import extract_plain_text

from benchmarks import common, files
from topicwalk.documents import ReadOptions, read_documents
from topicwalk.documents.dialect import find_dialect

CAP = 2 << 30
# The high-water mark of `getrusage` would start at the parent's.
PEAK = """
import re, sys
from topicwalk.documents import read_documents
for _ in read_documents(sys.argv[1]): pass
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def speed_and_memory(folder: Path, texts: list[str]) -> None:
    rows = []
    for label, (name, write) in files.FORMATS.items():
        path, peaks = folder / name, []
        for size in (len(texts) // 10, len(texts)):
            write(path, texts[:size])
            peaks.append(int(subprocess.check_output([sys.executable, "-c", PEAK, path])) >> 10)
        seconds = common.cpu_seconds(lambda path=path: sum(map(len, read_documents(path))))
        rows.append([label, f"{len(texts) / seconds:,.0f}", *peaks])
        if label == "Posts.xml":
            seconds = common.cpu_seconds(lambda path=path: _with_libraries(path), 1)
            rows.append(
                ["the same with lxml and Resiliparse", f"{len(texts) / seconds:,.0f}", "", ""]
            )
        path.unlink()
    common.print_table(["Format", "Documents a CPU second", "MiB, a tenth", "MiB, all"], rows)


def _with_libraries(path: Path) -> None:
    for _, row in etree.iterparse(path, tag="row"):
        extract_plain_text(row.get("Body"))
        row.clear()


def separators(texts: list[str], count: int = 600) -> None:
    chance, right = random.Random(0), {"topicwalk": 0, "csv.Sniffer": 0}
    for _ in range(count):
        names, text = ["text", "id", "year"][: chance.randint(1, 3)], io.StringIO()
        rows = [names]
        for number in range(chance.randint(1, 30)):
            cell = chance.choice(texts)[: chance.randint(20, 300)]
            rows.append([cell, str(number), "2020"][: len(names)])
        csv.writer(text, delimiter=chance.choice(",;\t")).writerows(rows)
        lines = list(io.StringIO(text.getvalue(), newline=""))
        dialect = find_dialect(text.getvalue().encode(), ReadOptions())
        right["topicwalk"] += list(dialect.reader(lines)) == rows
        try:
            delimiter = csv.Sniffer().sniff(text.getvalue(), ",;\t|").delimiter
        except csv.Error:
            delimiter = ","
        right["csv.Sniffer"] += list(csv.reader(lines, delimiter=delimiter)) == rows
    common.print_table(["Separator found by", f"Right, of {count}"], list(map(list, right.items())))


def _repeated(head: bytes, part: bytes, size: int, level: int = 6) -> bytes:
    member = gzip.compress(part * ((8 << 20) // len(part)), level)
    return gzip.compress(head) + member * (size >> 23)


def _workbook(sheets: int, cell: str) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet in [book.active, *(book.create_sheet() for _ in range(sheets - 1))]:
        sheet["A1"], sheet["A2"], sheet[cell] = "text", "Law", "stray"
    book.save(file)
    return file.getvalue()


def _zip(members: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def _word(body: bytes) -> bytes:
    return _zip({"[Content_Types].xml": b"", "word/document.xml": body})


def past_the_limits():
    large, layers = b"word " * (14 << 20), b"text\nLaw"
    for _ in range(5):
        layers = gzip.compress(layers)
    mail = b"From a Thu Jan  1 00:00:00 2026\nSubject: a\n"
    part = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    yield "open quote, 500M lines.csv.gz", _repeated(b'text\n"open\n', b"a\n", 1 << 30)
    yield "500M rows.csv.gz", _repeated(b"text\n", b"a\n", 1 << 30)
    yield "80M rows.jsonl.gz", _repeated(b"", b'{"text":"a"}\n', 1 << 30)
    yield "open quote, 5M lines.csv", b'text\n"open\n' + b"a\n" * 5_000_000
    yield "400 MB.zip", _zip({"a.csv": b"text\n" + b"a\n" * (200 << 20)})
    yield "400 MB.docx", _word(b"<d>" + b"<p/>" * (100 << 20) + b"</d>")
    yield "5 layers.gz", layers
    yield "1M columns.csv", b"text" + b",a" * 1_000_000 + b"\n"
    yield "header of 70 MB.csv", b"text," + large + b"\n"
    yield "4 sparse sheets.xlsx", _workbook(4, "Z1048576")
    yield "last cell.xlsx", _workbook(1, "XFD1048576")
    yield "70 MB.txt", large
    yield "70 MB.csv", b"text\n" + large
    yield "70 MB.jsonl", b'{"text": "%b"}' % large
    yield "70 MB.json", b'["%b"]' % large
    yield "70 MB of lists.json", b'[{"a": [%b[]]}]' % (b"[]," * (24 << 20))
    yield "70 MB of posts.xml", b'<posts><row Body="%b"/></posts>' % large
    yield "70 MB page.xml", b"<page><title>a</title><revision><text>%b" % large
    yield "70 MB.mbox", mail + b"\n" + large
    yield "70 MB.rss", b"<rss><channel><item><title>%b</title></item></channel></rss>" % large
    head = b"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: %d\r\n\r\n" % len(large)
    yield "70 MB.wet", head + large + b"\r\n\r\n"
    yield "deep.json", b"[" * 1_000_000
    yield "deep.html", b"<div>" * 1_000_000
    yield "deep.docx", _word(b"<p>" * 1_000_000)
    yield "deep.mbox", mail + b"".join(part % (n, n) for n in range(5_000))


def refusals(folder: Path) -> None:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    rows = []
    for name, data in past_the_limits():
        (folder / name).write_bytes(data)
        cpu, wall = common.cpu_time(), time.perf_counter()
        command = [files.TOPICWALK, "classify", name]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap)
        seconds = f"{common.cpu_time() - cpu:.1f}", f"{time.perf_counter() - wall:.1f}"
        rows.append([name, run.returncode, *seconds, " ".join(run.stderr.split())[-110:]])
        (folder / name).unlink()
    common.print_table(["Input", "Exit", "CPU seconds", "Wall seconds", "Message"], rows)


def main() -> None:
    parts = ("speed", "separators", "refusals")
    parser = common.parser(__doc__)
    parser.add_argument("--documents", type=int, default=200_000)
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    arguments = parser.parse_args()
    texts = common.texts(arguments.data, common.POST, arguments.documents)
    with tempfile.TemporaryDirectory() as folder:
        if "speed" in arguments.only:
            speed_and_memory(Path(folder), texts)
        if "separators" in arguments.only:
            separators(texts)
        if "refusals" in arguments.only:
            refusals(Path(folder))


if __name__ == "__main__":
    main()
