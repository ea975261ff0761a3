"""Builds a synthetic wiki with article text at two sizes, and projects to the English Wikipedia.

    python -m benchmarks.article_text --data DATA --work FOLDER [--scales 0.01 0.1]

Two steps hold a fixed amount at most: anchors are counted in partitions, and words are learnt from
a sample. These bounds are scaled with the wiki, so that a straight line leads to the full size.
"""

import bz2
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.common import parser, print_table
from benchmarks.synthetic_files import joined
from benchmarks.synthetic_wiki import Wiki, page_id, write_sql
from topicwalk.pack.steps import derived_words
from topicwalk.sources import page_text
from topicwalk.sources.build import BuildOptions, build_from_files
from topicwalk.sources.files import TEXT
from topicwalk.sources.report import Report
from topicwalk.strings import Strings

LINKS, FOOTNOTES = 40, 0.5  # For each article, and for each link.
LABELS, LABELLED = 12_000_000, 0.3  # Anchors that are no titles, and the links that show one.


def real_wikitext(data):
    """A dump's header, stretches of prose between links, and footnotes: all escaped for XML."""
    text = bz2.decompress((data / "dumps/xml/enwiki-2014-cut-short.xml.bz2").read_bytes()).decode()
    prose = re.findall(r"\]\]([^][{}<>&|]{30,600})(?=\[\[|&lt;ref)", text)
    notes = re.findall(r"&lt;ref&gt;\{\{[^][{}<>]{200,800}\}\}&lt;/ref&gt;", text)
    header = text[: text.index("<page>")].replace(
        "<siteinfo>", "<siteinfo><dbname>synthwiki</dbname>"
    )
    return header, pa.array(prose, TEXT), pa.array(["", *notes], TEXT)


def write_pages(wiki, path, data):
    header, prose, notes = real_wikitext(data)
    random, titles = wiki.random, pc.replace_substring(wiki.titles, "&", "&amp;")
    labels = pc.ascii_lower(wiki.names(len(titles), int(LABELS * wiki.scale)))

    distinct = np.unique(pc.index_in(titles[: wiki.articles], titles[: wiki.articles]))

    def popular(size, count):
        return (random.random(count) ** 3 * size).astype(int) * 7919 % size

    with path.open("wb") as file:
        file.write(header.encode())
        for rows in np.array_split(distinct, len(distinct) // 2_000 + 1):
            count = len(rows) * LINKS
            shown, is_labelled = popular(len(labels), count), random.random(count) < LABELLED
            meant = (shown * 31 + random.zipf(3.0, count)) % len(titles)
            targets = titles.take(np.where(is_labelled, meant, popular(len(titles), count)))
            label = pc.if_else(is_labelled, joined("|", labels.take(shown)), "")
            note = random.integers(len(notes), size=count) * (random.random(count) < FOOTNOTES)
            words = prose.take(random.integers(len(prose), size=count))
            runs = Strings.from_arrow(joined("[[", targets, label, "]]", words, notes.take(note)))
            texts = Strings(runs.data, runs.offsets[::LINKS].copy()).to_arrow()
            ids = page_id(wiki.first_article + rows)
            start_of = joined("<page><title>", titles.take(rows), "</title><ns>0</ns><id>", ids)
            pages = joined(start_of, "</id><revision><text>", texts, "</text></revision></page>\n")
            file.write(Strings.from_arrow(pages).data)
        file.write(b"</mediawiki>\n")


class Meter(Report):
    """Each step's CPU seconds and peak resident bytes, and the most that was on disk."""

    def __init__(self, home):
        self.steps, self.disk, self._home, self._current = {}, 0, home, [0, 0]
        self._since = time.process_time()

    def step(self, description, total_bytes=None):
        status = Path("/proc/self/status").read_text()
        self._current[0] += time.process_time() - self._since
        self._current[1] = int(status.partition("VmHWM:")[2].split()[0]) << 10
        Path("/proc/self/clear_refs").write_text("5")
        files = [path.stat() for path in self._home.rglob("*") if path.is_file()]
        self.disk = max(self.disk, sum({file.st_ino: file.st_size for file in files}.values()))
        self._current, self._since = self.steps.setdefault(description, [0, 0]), time.process_time()


def build(folder, scale):
    """In a process of its own."""
    derived_words.MAX_TEXTS = int(derived_words.MAX_TEXTS * scale)
    page_text.PARTITION_BYTES = int(page_text.PARTITION_BYTES * scale)
    meter = Meter(Path(os.environ["TOPICWALK_HOME"]) / "builds")
    pack = build_from_files("synthetic", [folder], BuildOptions(language="en"), meter)
    meter.step("")
    facts = {name: getattr(pack.manifest, name) for name in ("articles", "phrases", "links")}
    sizes = {"XML, bytes": (folder / "pages.xml").stat().st_size, "Pack, bytes": pack.manifest.size}
    print(json.dumps([meter.steps, facts | sizes | {"Steps on disk, bytes": meter.disk}]))


def measured(work, data, scale):
    folder = work / f"text-{scale:g}"
    if not (folder / "pages.xml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_sql(wiki := Wiki(scale), folder)
        write_pages(wiki, work / "draft", data)
        shutil.move(work / "draft", folder / "pages.xml")
    code = f"import {__spec__.name} as b; b.build(b.Path({str(folder)!r}), {scale})"
    env = os.environ | {"TOPICWALK_HOME": str(work / "home")}
    run = subprocess.run([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE, check=True)
    return json.loads(run.stdout)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--work", type=Path, required=True)
    arguments.add_argument("--scales", type=float, nargs=2, default=[0.01, 0.1])
    chosen = arguments.parse_args()
    measured(chosen.work, chosen.data, 0.002)  # Compiles the kernels and the starter.
    low, high = chosen.scales
    (small, few), (large, many) = (measured(chosen.work, chosen.data, s) for s in (low, high))

    def line(first, second, unit=1, digits=0):
        values = first, second, second + max(second - first, 0) * (1 - high) / (high - low)
        return [f"{value / unit:,.{digits}f}" for value in values]

    sizes = [f"{low:.1%}", f"{high:.1%}", "Projected"]
    print_table(["", *sizes], [[name, *line(few[name], many[name])] for name in few])
    for steps in small, large:
        del steps[""]
        steps["All"] = [sum(s[0] for s in steps.values()), max(s[1] for s in steps.values())]
    table = [
        [name, *line(small[name][0], cpu, digits=1), *line(small[name][1], peak, 1e9, 2)]
        for name, (cpu, peak) in large.items()
    ]
    print_table(["Step", *(f"{unit}, {s}" for unit in ("CPU s", "GB") for s in sizes)], table)


if __name__ == "__main__":
    main()
