"""One small wiki, written out in each of the formats that dumps come in."""

import bz2
import gzip
import json
from dataclasses import dataclass, field
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from topicwalk.pack.tables import COLUMNS, Tables

ROOT = "Main topic classifications"


@dataclass
class Wiki:
    categories: dict  # Name: parents.
    articles: dict  # Title: (categories, text with [[links]] that have no label).
    redirects: dict = field(default_factory=dict)
    hidden: tuple = ()
    disambiguations: tuple = ()
    english: dict = field(default_factory=dict)
    language: str = "en"
    prefix: str = "Category"

    @property
    def dbname(self):
        return f"{self.language}wiki"

    def pages(self):
        """Id, namespace, title and categories. MediaWiki itself tracks the hidden ones."""
        pages = [(0, title, named) for title, (named, _) in self.articles.items()]
        pages += [(0, title, []) for title in self.redirects]
        for name, parents in self.categories.items():
            pages.append((14, name, parents + ["Hidden categories"] * (name in self.hidden)))
        return [(3 * number + 5, *page) for number, page in enumerate(pages)]

    def links(self, title):
        pieces = self.articles[title][1].split("[[")[1:]
        return [piece[0].upper() + piece[1 : piece.index("]]")] for piece in pieces]


SMALL = Wiki(
    categories={
        ROOT: [],
        "Law": [ROOT],
        "Music": [ROOT],
        "Science": [ROOT],
        "Hidden categories": [],
        "Courts": ["Law"],
        "Physics": ["Science", "Acoustics"],
        "Acoustics": ["Physics", "Music"],
        "Rock 'n' roll (1950s), \"early\"": ["Music"],
        "Things by field": ["Science"],
        "Café science": ["Things by field"],
        "Articles to check": ["Law"],
    },
    articles={
        "Supreme Court": (["Courts"], "The highest [[tribunal]] hears an appeal."),
        "Tribunal": (["Courts", "Law"], "It is a body below the [[Supreme Court]]."),
        "Sound wave": (["Acoustics", "Physics"], "The [[Electric guitar]] makes a vibration."),
        "Electric guitar": (
            ["Rock 'n' roll (1950s), \"early\"", "Articles to check"],
            "It makes a [[sound wave]], a melody and a [[Red link]].",
        ),
        "Zoë O'Neill": (["Café science"], "She studies [[Sound waves]] and the [[AC/DC]] band."),
        "AC/DC": (["Music"], "The band of [[Zoë O'Neill]] and [[Mercury]]."),
        "The": (["Science"], "The word."),
        "It": (["Music"], "It is a novel."),
        "Mercury": (["Science"], "It may be a [[sound wave]]."),
    },
    redirects={"Sound waves": "Sound wave", "Highest Bench": "Supreme Court"},
    hidden=("Things by field", "Articles to check"),
    disambiguations=("Mercury",),
)


def sql_value(value):
    if value is None or isinstance(value, int | float):
        return b"NULL" if value is None else repr(value).encode()
    data = value.encode() if isinstance(value, str) else value
    for plain, escaped in zip(b"\\'\"\0\n\r\x1a", b"\\'\"0nrZ", strict=True):
        data = data.replace(bytes([plain]), bytes([92, escaped]))
    return b"'" + data + b"'"


def sql_dump(table, columns, rows, *, database="enwiki", row_a_line=False, per_insert=7):
    declared = "".join(f"  `{name}` varbinary(255) NOT NULL DEFAULT '',\n" for name in columns)
    text = (
        "/*M!999999\\- enable the sandbox mode */\n-- MariaDB dump 10.19\n--\n"
        f"-- Host: 10.64.0.1    Database: {database}\n"
        f"/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;\nDROP TABLE IF EXISTS `{table}`;\n"
        f"CREATE TABLE `{table}` (\n{declared}  KEY `k` (`{columns[0]}`,`{columns[-1]}`)\n"
        f") ENGINE=InnoDB;\n/*!40000 ALTER TABLE `{table}` DISABLE KEYS */;\n"
    ).encode()
    gap = b"\n" if row_a_line else b""
    for start in range(0, len(rows), per_insert):
        tuples = (b"(%b)" % b",".join(map(sql_value, row)) for row in rows[start:][:per_insert])
        text += b"INSERT INTO `%b` VALUES%b" % (table.encode(), gap or b" ")
        text += (b"," + gap).join(tuples) + b";\n"
    return text + b"/*!40000 ALTER TABLE `t` ENABLE KEYS */;\n-- Dump completed on 2027-01-01\n"


def sql_files(wiki, layout="new"):
    """Table name: content. In the layout "both", every other row has only the new column."""

    def raw(title):
        return title.replace(" ", "_")

    pages, ids = wiki.pages(), {}
    page_ids = {(namespace, title): number for number, namespace, title, _ in pages}

    def target(namespace, title):
        return ids.setdefault((namespace, raw(title)), 9_000_000_000 - len(ids))

    members = [(n, raw(c), b"\xff),('\\", target(14, c)) for n, *_, named in pages for c in named]
    members.append((999, "Law", b"", target(14, "Law")))  # A talk page.
    links = [
        (page_ids[0, t], 0, raw(x), target(0, x)) for t in wiki.articles for x in wiki.links(t)
    ]
    links.append((page_ids[0, next(iter(wiki.articles))], 4, "It", target(4, "It")))
    tables = {
        "page": (
            ["page_id", "page_namespace", "page_title", "page_random", "page_is_redirect"],
            [(n, ns, raw(t), 0.5, int(ns == 0 and t in wiki.redirects)) for n, ns, t, _ in pages]
            + [(999, 1, "Tribunal", 1e-05, 0)],
        ),
        "categorylinks": (["cl_from", "cl_to", "cl_sortkey", "cl_target_id"], members),
        "pagelinks": (["pl_from", "pl_namespace", "pl_title", "pl_target_id"], links),
        "linktarget": (["lt_id", "lt_namespace", "lt_title"], [(n, *t) for t, n in ids.items()]),
        "redirect": (
            ["rd_from", "rd_namespace", "rd_title", "rd_interwiki"],
            [(page_ids[0, title], 0, raw(to), None) for title, to in wiki.redirects.items()],
        ),
        "page_props": (
            ["pp_page", "pp_propname", "pp_value", "pp_sortkey"],
            [(page_ids[14, name], "hiddencat", "", None) for name in wiki.hidden]
            + [(page_ids[0, title], "disambiguation", "", None) for title in wiki.disambiguations],
        ),
        "langlinks": (
            ["ll_from", "ll_lang", "ll_title"],
            [(page_ids[14, name], "en", f"Category:{en}") for name, en in wiki.english.items()]
            + [(page_ids[14, name], "fr", "Catégorie:Autre") for name in wiki.english],
        ),
    }
    dropped = {
        "new": ("cl_to", "pl_namespace", "pl_title"),
        "old": ("cl_target_id", "pl_target_id"),
    }
    members[::2] = [(n, "" if layout == "both" else to, *rest) for n, to, *rest in members[::2]]
    files = {}
    for table, (columns, rows) in tables.items():
        kept = [at for at, name in enumerate(columns) if name not in dropped.get(layout, ())]
        kept = kept[::-1] if layout == "new" else kept
        columns, rows = [columns[at] for at in kept], [[row[at] for at in kept] for row in rows]
        if layout != "old" or table != "linktarget":
            files[table] = sql_dump(
                table, columns, rows, database=wiki.dbname, row_a_line=layout == "new"
            )
    return files


def xml_page(number, namespace, title, text, redirect=""):
    leads = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{leads}"
        f"<revision><id>1</id><text>{escape(text)}</text></revision></page>\n"
    )


def xml_dump(wiki, pages):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{wiki.language}">'
        f"<siteinfo><dbname>{wiki.dbname}</dbname><case>first-letter</case><namespaces>"
        f'<namespace key="0" /><namespace key="14">{wiki.prefix}</namespace></namespaces>'
        f"</siteinfo>\n{''.join(pages)}</mediawiki>"
    ).encode()


def xml_pages(wiki):
    """The marks are in templates, as on real wikis."""
    pages = [
        xml_page(901, 10, "Template:Upkeep", "<includeonly>__HIDDENCAT__</includeonly>"),
        xml_page(902, 10, "Template:Chores", "", "Template:Upkeep"),
        xml_page(903, 10, "Template:Meanings", "{{#if:{{{1|}}}||__DISAMBIG__}}"),
    ]
    for number, namespace, title, named in wiki.pages():
        text = "".join(f"\n[[{wiki.prefix.lower()}:{name}|x]]" for name in named)
        if namespace == 14:
            text = text.replace(f"[[{wiki.prefix.lower()}:Hidden categories|x]]", "{{chores}}")
            text += f"[[en:Category:{wiki.english[title]}]]" if title in wiki.english else ""
            title = f"{wiki.prefix}:{title}"
        elif title in wiki.redirects:
            text = f"#REDIRECT [[{wiki.redirects[title]}]]"
        else:
            text = wiki.articles[title][1] + "{{Meanings}}" * (title in wiki.disambiguations) + text
        pages.append(xml_page(number, namespace, title, text, wiki.redirects.get(title, "")))
    return pages


def cirrus_dump(wiki):
    lines = []
    for number, namespace, title, named in wiki.pages():
        page = {"title": title, "namespace": namespace, "category": named, "wiki": wiki.dbname}
        if namespace == 0 and title in wiki.articles:
            page |= {
                "text": wiki.articles[title][1].replace("[[", "").replace("]]", ""),
                "outgoing_link": [link.replace(" ", "_") for link in wiki.links(title)],
                "template": ["Template:Disambiguation"] * (title in wiki.disambiguations),
                "redirect": [
                    {"namespace": 0, "title": t} for t, to in wiki.redirects.items() if to == title
                ],
            }
        page["page_type"] = "redirect" if title in wiki.redirects else "primary"
        lines += [{"index": {"_type": "_doc", "_id": str(number)}}, page]
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def dbpedia_triples(wiki):
    def iri(title):
        name = "".join(quote(c) if c in '"%?' else c for c in title.replace(" ", "_"))
        return f"<http://dbpedia.org/resource/{name}>"

    ontology = "<http://dbpedia.org/ontology/wikiPage{}>".format
    triples = [(title, ontology("Redirects"), to) for title, to in wiki.redirects.items()]
    triples += [(title, ontology("Disambiguates"), "Sound wave") for title in wiki.disambiguations]
    for _, namespace, title, named in wiki.pages():
        predicate = "<http://purl.org/dc/terms/subject>"
        if namespace == 14:
            title, predicate = f"Category:{title}", "<http://www.w3.org/2004/02/skos/core#broader>"
        triples += [(title, predicate, f"Category:{name}") for name in named]
    lines = "".join(f"{iri(source)} {predicate} {iri(to)} .\n" for source, predicate, to in triples)
    return f"# started 2022-12-01T00:00:00Z\n{lines}# completed 2022-12-01T01:00:00Z\n".encode()


def files_of(wiki, form):
    if form.endswith("sql"):
        files = sql_files(wiki, form.split()[0])
        return {f"{table}.sql.gz": gzip.compress(data) for table, data in files.items()}
    pages = xml_pages(wiki)
    halves = [xml_dump(wiki, pages[start::2]) for start in (0, 1)]
    return {
        "xml": {"pages.xml": xml_dump(wiki, pages)},
        # Several bzip2 streams in a file, and names that say nothing.
        "xml parts": {
            f"part{n}": bz2.compress(half[:300]) + bz2.compress(half[300:])
            for n, half in enumerate(halves)
        },
        "cirrus": {"content.json.gz": gzip.compress(cirrus_dump(wiki))},
        "dbpedia": {"categories.ttl.bz2": bz2.compress(dbpedia_triples(wiki))},
    }[form]


def save(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def table_rows(folder, name):
    batches = Tables(folder).read(name)
    return sorted(row for b in batches for row in zip(*map(b.strings, COLUMNS[name]), strict=True))
