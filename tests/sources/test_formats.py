"""What each kind of dump becomes."""

from dataclasses import replace
from urllib.parse import unquote

import pytest

from support.large_files import streams
from support.wikis import (
    ROOT,
    SMALL,
    Wiki,
    cirrus_dump,
    files_of,
    sql_dump,
    sql_files,
    table_rows,
    xml_dump,
    xml_page,
    xml_pages,
)
from topicwalk import Classifier
from topicwalk.errors import InputError, PackError
from topicwalk.sources import page_parts, page_text

FORMS = ["old sql", "new sql", "both sql", "xml", "xml parts", "cirrus", "dbpedia"]
# Counted on paper. Acoustics is nearest to Music, and Physics to Science.
PATHS = {
    "We asked the Highest Bench.": {"Law": 1},
    "We heard Sound waves.": {"Music": 1, "Science": 1},
    "We saw an Electric guitar and AC/DC.": {"Music": 2},
    "We met Zoë O'Neill at the Supreme Court.": {"Science": 1, "Law": 1},
    "The end. It was Mercury.": {},
}
GERMAN = Wiki(
    categories={
        "!Hauptkategorie": [],
        "Sachsystematik": ["!Hauptkategorie"],
        "Recht": ["Sachsystematik"],
        "Mathematik": ["Sachsystematik"],
    },
    articles={
        "Bundesgerichtshof": (["Recht"], "Er fällt ein Urteil."),
        "Primzahl": (["Mathematik"], "Kein [[Bundesgerichtshof]] kennt ihren Teiler."),
    },
    english={"Recht": "Law", "Mathematik": "Mathematics"},
    language="de",
    prefix="Kategorie",
)


def best(pack, text, topics="wiki"):
    return Classifier(pack=pack.name, topics=topics).classify(text).topics[0].name


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_wiki_gives_the_same_paths(build, form):
    pack = build(files_of(SMALL, form))
    classifier = Classifier(pack=pack.name, topics="wiki", method="paths", top=0)
    for text, expected in PATHS.items():
        assert {t.name: t.paths for t in classifier.classify(text).topics if t.paths} == expected
    assert set(pack.articles) == set(SMALL.articles) - {"Mercury"}
    assert (pack.manifest.root, pack.manifest.language, pack.manifest.edges) == (ROOT, "en", 10)


@pytest.mark.parametrize("form", FORMS[:-1])
def test_links_and_ids(tables, form):
    folder = tables(files_of(SMALL, form))
    links = {(title, link) for title in SMALL.articles for link in SMALL.links(title)}
    assert table_rows(folder, "links") == sorted(links - {("Electric guitar", "Red link")})
    assert ("Tribunal", "8", "0") in table_rows(folder, "pages")


@pytest.mark.parametrize("form", ["xml parts", "cirrus"])
@pytest.mark.parametrize("partition_bytes", [300, 1 << 30])
def test_anchors_phrases_and_texts(tables, monkeypatch, form, partition_bytes):
    monkeypatch.setattr(page_text, "PARTITION_BYTES", partition_bytes)
    folder = tables(files_of(SMALL, form) | files_of(SMALL, "new sql"))
    anchors = table_rows(folder, "anchors")
    assert ("sound wave", "Sound wave", "2") in anchors
    assert [row[0] for row in anchors if row[2] == "1"] == [
        *("AC/DC", "Electric guitar", "Mercury", "Sound waves", "Supreme Court", "Zoë O'Neill"),
        "tribunal",
    ]
    pages = dict(table_rows(folder, "phrases"))
    assert (pages["The"], pages["It"], pages["sound wave"]) == ("6", "4", "2")
    assert ("Tribunal", "It is a body below the Supreme Court.") in table_rows(folder, "texts")


def test_no_text_leaves_only_the_structure(build):
    manifest = build(files_of(SMALL, "xml"), text=False).manifest
    assert (manifest.words, manifest.links, manifest.articles) == (0, 0, 8)


def test_a_template_gives_the_categories_that_it_is_sure_to_give(tables):
    box = "[[Category:Law|{{PAGENAME}}]]{{#if:{{{1|}}}|[[Category:Music]]}}{{Loop}}"
    pages = [
        xml_page(801, 10, "Template:Box", box + "<noinclude>[[Category:Science]]</noinclude>"),
        xml_page(802, 10, "Template:Loop", "{{Box}}[[Category:Music]]<onlyinclude>{{Box}}"),
        xml_page(803, 0, "Direct", "{{box|x}}"),
        xml_page(804, 0, "Indirect", "{{Loop}}"),
        xml_page(805, 0, "Argument", "{{Other|{{Box}}}}"),
    ]
    rows = table_rows(tables({"d": xml_dump(SMALL, xml_pages(SMALL) + pages)}), "articles")
    assert [row for row in rows if row[0] not in SMALL.articles] == [
        ("Direct", "Law"),
        ("Indirect", "Law"),
    ]


def test_sql_without_page_props_finds_tracked_hidden_categories(build):
    files = sql_files(SMALL, "old")
    pack = build({table: files[table] for table in ("page", "categorylinks")})
    assert set(pack.hidden) == set(SMALL.hidden)
    assert "page_props" in pack.manifest.notes[0]


def test_xml_can_stand_in_for_the_page_table(build):
    pack = build(files_of(SMALL, "xml") | {"c": sql_files(SMALL, "old")["categorylinks"]})
    assert (pack.manifest.edges, pack.manifest.articles) == (10, 8)


def test_a_plain_table_goes_before_what_a_dump_says(build):
    anchors = "Article\tphrase\tlinks\nTribunal\tStar Chamber\t9\n"
    pack = build(files_of(SMALL, "new sql") | {"mine.txt": anchors})
    assert best(pack, "We fear the Star Chamber") == "Law"


def test_missing_parts_of_the_text_are_reported(build):
    pack = build(files_of(SMALL, "new sql") | {"part": files_of(SMALL, "xml parts")["part0"]})
    assert "Only 4 of the 9 articles came with their text" in pack.manifest.notes[0]


@pytest.mark.parametrize("form", ["new sql", "xml"])
def test_another_language_has_its_root_and_the_english_topic_sets(build, form):
    pack = build(files_of(GERMAN, form))
    assert (pack.manifest.language, pack.manifest.root) == ("de", "Sachsystematik")
    assert best(pack, "Ist 91 eine Primzahl?", "thesis") == "Mathematics"
    assert best(pack, "Der Bundesgerichtshof tagt.", "default") == "Law"


def test_simple_english_has_its_own_root(build):
    categories = SMALL.categories | {"Articles": [], "Law": ["Articles", ROOT]}
    manifest = build(sql_files(replace(SMALL, categories=categories, language="simple"))).manifest
    assert (manifest.root, manifest.language) == ("Articles", "en")


def test_the_root_is_found_through_its_english_title_or_its_wikidata_item(build):
    wiki = replace(GERMAN, language="eo", english={"Sachsystematik": ROOT})
    assert build(sql_files(wiki)).manifest.root == "Sachsystematik"
    number = next(page[0] for page in wiki.pages() if page[2] == "Sachsystematik")
    columns, rows = ["pp_page", "pp_propname", "pp_value"], [(number, "wikibase_item", "Q4587687")]
    item = {"page_props": sql_dump("page_props", columns, rows, database="eowiki")}
    assert build(sql_files(replace(wiki, english={})) | item).manifest.root == "Sachsystematik"


def test_entities_have_their_wikis_address_and_their_item(build):
    number, _, title, *_ = next(page for page in GERMAN.pages() if page[1] == 0)
    rows = [
        (number, "wikibase_item", "Q42"),
        (number, "displaytitle", "Q1"),
        (10**6, "wikibase_item", "Q7"),
    ]
    item = sql_dump("page_props", ["pp_page", "pp_propname", "pp_value"], rows, database="dewiki")
    pack = build(sql_files(GERMAN) | {"page_props": item})
    (entity,) = Classifier("wiki", pack=pack.name, entities=True).classify(title).entities
    assert entity.wikidata == "Q42"
    assert unquote(entity.url) == f"https://de.wikipedia.org/wiki/{title.replace(' ', '_')}"


@pytest.mark.parametrize(
    ("language", "law", "music", "court", "piano", "text"),
    [
        ("ja", "法", "音楽", "最高裁判所", "ピアノ", "昨日最高裁判所が判決を出した"),
        ("zh", "法律", "音乐", "最高法院", "钢琴", "昨天最高法院作出了判决"),
        ("th", "กฎหมาย", "ดนตรี", "ศาลฎีกา", "เปียโน", "เมื่อวานศาลฎีกาตัดสินคดี"),
    ],
)
def test_scripts_without_spaces(build, language, law, music, court, piano, text):
    articles = {court: ([law], text), piano: ([music], f"{piano}[[{court}]]")}
    wiki = Wiki({"0": [], law: ["0"], music: ["0"]}, articles, language=language)
    pack = build(files_of(wiki, "xml"))
    assert best(pack, text) == law
    assert best(pack, text.replace(court, piano)[:-5]) == music


def test_dbpedia_keeps_redirects_to_an_article_with_a_colon(build):
    base, leads = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/wikiPageRedirects"
    triples = [
        ("Rezero", leads, "Re:Zero"),
        ("Box", leads, "Template:Box"),
        ("Re:Zero", "http://purl.org/dc/terms/subject", "Category:Law"),
    ]
    more = "".join(f"<{base}{a}> <{link}> <{base}{b}> .\n" for a, link, b in triples)
    pack = build(files_of(SMALL, "dbpedia") | {"more.nt": more})
    assert pack.articles[pack.find_article("Rezero")] == "Re:Zero"
    assert pack.find_article("Box") == pack.find_article("Template:Box") == -1


def test_a_dump_that_hardly_reaches_articles_is_refused_for_that(build):
    strays = {f"Stray {number}": ["Lost"] for number in range(30)}
    wiki = Wiki({"Articles": [], "Law": ["Articles"], **strays}, {"Tort": (["Law"], "")})
    with pytest.raises(PackError, match="only 2 of 33 categories reach the root 'Articles'"):
        build(files_of(wiki, "new sql"))


@pytest.mark.parametrize("form", ["new sql", "cirrus", "xml", "both"])
def test_a_soft_redirect_is_no_category_and_names_its_target(build, form):
    tracker = "Wikipedia soft redirected categories"
    moved = {"Tribunals": [tracker], "Law courts": [tracker], tracker: []}
    wiki = replace(SMALL, categories=SMALL.categories | moved, hidden=(*SMALL.hidden, tracker))
    with_text = form in ("xml", "both")
    if with_text:  # An article that no bot has moved yet.
        wiki.articles = SMALL.articles | {"Assizes": (["Law courts"], "It sat twice a year.")}
    files = files_of(wiki, form.replace("both", "new sql")) if form != "xml" else {}
    if with_text:
        template = "{{category redirect|1=Category:courts}}</text>"
        pages = [p.replace("</text>", template) if tracker in p else p for p in xml_pages(wiki)]
        files["pages.xml"] = xml_dump(wiki, pages)
    pack = build(files)
    assert {"Tribunals", "Law courts"}.isdisjoint(pack.categories)
    if with_text:
        classifier = Classifier(pack=pack.name, topics=["Law courts", "Music"], method="paths")
        for text in "We asked the Supreme Court.", "We asked the Assizes.":
            assert classifier.classify(text).topics[0].name == "Law courts"


@pytest.mark.parametrize("form", ["xml", "bz2", "comment", "cirrus"])
def test_a_file_that_is_read_in_parts_gives_the_same_pack(build, report, monkeypatch, form):
    pages = xml_pages(SMALL)
    if form == "comment":
        pages[9] += f"<!--{''.join(xml_page(0, 0, 'Not a page', '') for _ in range(20))}-->"
    data = cirrus_dump(SMALL) if form == "cirrus" else xml_dump(SMALL, pages)
    files = {"pages": streams(data, 500) if form == "bz2" else data}
    whole = build(files).manifest
    monkeypatch.setattr(page_parts, "SMALLEST_PART", 100)
    report.done.clear()
    pack = build(files, name="parts")
    assert pack.manifest.content_id == whole.content_id
    assert len(report.done["Reading pages"]) > 16
    with pytest.raises(InputError, match="cut off"):
        build({"pages": files["pages"][:-30]})
