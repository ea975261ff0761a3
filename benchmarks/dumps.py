"""Reading dumps, side by side with mwsql, and with mwxml and mwparserfromhell.

    python -m benchmarks.dumps --data FOLDER

Both sides read the same file, and must agree on what is in it. Rates are per CPU second.
"""

import bz2
import gzip
import os
import tempfile
import zlib
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import mwparserfromhell
import mwsql
import mwxml

from benchmarks.common import cpu_seconds, cpu_time, parser, print_table
from topicwalk.sources import mediawiki, sql, wikitext
from topicwalk.sources.build import BuildOptions, build_from_files
from topicwalk.sources.files import open_input
from topicwalk.sources.report import Report
from topicwalk.sources.sql_tables import SqlFile
from topicwalk.sources.sql_tuples import NUMBER, TEXT
from topicwalk.strings import Strings

SQL_FILES = ("ch*-page", "aa*-categorylinks", "ch*-linktarget", "ch*-pagelinks", "aa*-pagelinks")
# What a build takes from each table. mwsql always splits every column.
COLUMNS = {
    "page": {
        "page_id": NUMBER,
        "page_namespace": NUMBER,
        "page_title": TEXT,
        "page_is_redirect": NUMBER,
    },
    "categorylinks": {"cl_from": NUMBER, "cl_target_id": NUMBER},
    "linktarget": {"lt_id": NUMBER, "lt_namespace": NUMBER, "lt_title": TEXT},
    "pagelinks": {
        "pl_from": NUMBER,
        "pl_namespace": NUMBER,
        "pl_title": TEXT,
        "pl_target_id": NUMBER,
    },
}


def enlarged(path, folder, size=20_000_000):
    """A small real dump with its INSERT statements repeated, so that start-up costs vanish."""
    content = gzip.decompress(path.read_bytes())
    start, end = content.index(b"INSERT INTO"), content.rindex(b");\n") + 3
    packer = zlib.compressobj(6, wbits=31)
    with (folder / path.name).open("wb") as file:
        for part in (
            content[:start],
            *[content[start:end]] * (size // (end - start)),
            content[end:],
        ):
            # No repeat may refer to the one before, or unpacking would be unrealistically cheap.
            file.write(packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH))
        file.write(packer.flush())
    return folder / path.name


def sql_row(label, path):
    with gzip.open(path) as stream:
        file = SqlFile(path, sql.read_header(stream.read(1 << 16)))
    wanted = {name: kind for name, kind in COLUMNS[file.header.table].items() if file.has(name)}
    counts = set()

    def ours():
        batches = file.read(lambda size: None, **wanted)
        counts.add(sum(batch.num_rows for batch in batches))

    def peer(typed):
        counts.add(sum(1 for _ in mwsql.Dump.from_file(path).rows(convert_dtypes=typed)))

    mine = cpu_seconds(ours)
    strings, typed = cpu_seconds(lambda: peer(False), 2), cpu_seconds(lambda: peer(True), 1)
    (rows,) = counts
    rates = [f"{rows / seconds:,.0f}" for seconds in (mine, typed, strings)]
    return [label, f"{rows:,}", *rates, f"{typed / mine:.1f}", f"{strings / mine:.1f}"]


def our_links(path):
    with open_input(path, lambda size: None) as stream:
        dump = mediawiki.XmlDump(stream, path.name)
        pages = [page for page in dump if page.namespace == 0 and not page.redirect]
    parsed = wikitext.parse(Strings.from_list(page.text for page in pages), dump.site)
    return pages, parsed


def peer_links(path):
    with bz2.open(path) if path.suffix == ".bz2" else path.open("rb") as stream:
        return [
            (page.id, str(link.title), str(link.text or ""))
            for page in mwxml.Dump.from_file(stream)
            if page.namespace == 0 and not page.redirect
            for revision in page
            for link in mwparserfromhell.parse(revision.text or "").filter_wikilinks()
        ]


def agreement(path, theirs):
    """Of the links from a page to a title without a colon that either finds, the share both do."""
    pages, parsed = our_links(path)
    found = zip(parsed.pages, parsed.kinds, parsed.titles, strict=True)
    mine = {(pages[at].id, title) for at, kind, title in found if kind == wikitext.scanning.LINK}
    titles = (
        (page, " ".join(t.partition("#")[0].replace("_", " ").split())) for page, t, _ in theirs
    )
    others = {(page, title[0].upper() + title[1:]) for page, title in titles if title}
    mine, others = ({link for link in links if ":" not in link[1]} for links in (mine, others))
    return len(mine & others) / len(mine | others)


def xml_row(label, path):
    theirs = []
    mine = cpu_seconds(lambda: our_links(path))
    peer = cpu_seconds(lambda: theirs.extend(peer_links(path)), 1)
    rates = [f"{len(theirs) / seconds:,.0f}" for seconds in (mine, peer)]
    return [
        label,
        f"{len(theirs):,}",
        *rates,
        f"{peer / mine:.1f}",
        f"{agreement(path, theirs):.2%}",
    ]


def english_wiki(english, path, copies=10):
    """Real articles, copied under new titles, and a stub for each page that they link to."""
    start = english.index(b"<page>")
    text = english[start:].decode()
    stub = "<page><title>{}</title><ns>{}</ns><revision><text>{}</text></revision></page>".format
    with bz2.open(path, "wt", encoding="utf-8") as file:
        file.write(english[:start].decode())
        for copy in range(copies):
            file.write(text.replace("</title>", f" {copy}</title>"))
        for title in wikitext.linked_articles(text):
            file.write(stub(escape(title), 0, ""))
        for name in wikitext.declared_categories(text):
            file.write(stub(f"Category:{escape(name)}", 14, "[[Category:Articles]]"))
        file.write("</mediawiki>")
    return copies * (len(english) - start)


class StepTimes(Report):
    def __init__(self):
        self.starts = []

    def step(self, description, total_bytes=None):
        self.starts.append((description, cpu_time()))


def build_rows(english, folder):
    os.environ["TOPICWALK_HOME"] = str(folder / "home")
    for copies in (1, 10):  # The first run loads the kernels.
        size, times = english_wiki(english, folder / "wiki.xml.bz2", copies), StepTimes()
        build_from_files("english", [folder / "wiki.xml.bz2"], BuildOptions(inherit=False), times)
    times.step("")
    spans = [(name, end - start) for (name, start), (_, end) in pairwise(times.starts)]
    spans.append((f"All, for {size / 1e6:.0f} MB of XML", times.starts[-1][1] - times.starts[0][1]))
    return [[name, f"{seconds:.2f}"] for name, seconds in spans]


def main():
    dumps = parser(__doc__).parse_args().data / "dumps"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = [enlarged(next(dumps.glob(f"sql/{name}.sql.gz")), folder) for name in SQL_FILES]
        rows = [sql_row(path.name.removesuffix(".sql.gz"), path) for path in files]
        rates = ["topicwalk", "mwsql, typed", "mwsql, strings", "Ratio, typed", "Ratio, strings"]
        print_table(["Table", "Rows", *rates], rows)

        english = bz2.decompress((dumps / "xml/enwiki-2014-cut-short.xml.bz2").read_bytes())
        (folder / "en.xml").write_bytes(english + b"</mediawiki>")
        (folder / "en.xml.bz2").write_bytes(bz2.compress(english + b"</mediawiki>"))
        rows = [
            xml_row("enwiki 2014, first 10 MB, bzip2", folder / "en.xml.bz2"),
            xml_row("the same, uncompressed", folder / "en.xml"),
            xml_row("ltgwiki 2017, bzip2", next(dumps.glob("xml/ltgwiki*"))),
        ]
        print_table(["Dump", "Links", "topicwalk", "Peers", "Ratio", "Agreement"], rows)
        print_table(["Step", "CPU seconds"], build_rows(english, folder))


if __name__ == "__main__":
    main()
