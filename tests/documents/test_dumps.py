import html
import json
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import read, source
from topicwalk.documents import ReadOptions, read_documents
from topicwalk.errors import InputError
from topicwalk.files import streams


def posts(*rows):
    return '\ufeff<?xml version="1.0"?>\r\n<posts>\r\n' + "\r\n".join(rows) + "\r\n</posts>"


def test_title_and_body_without_markup():
    body = (
        '<p>A <b>h</b>op &amp; caf&eacute; <a href="x">link</a></p><ul><li>1 < 2</li><li>&#x1F37A;'
    )
    data = posts(
        f'<row Id="1" Body={quoteattr(body)} Title="&lt;b&gt; &amp;amp; é" Tags="&lt;ale&gt;" />',
        '<!-- <row Id="0" Body="old" /> -->',
        "<row\n Body = 'an answer &unknown;' Id='2'></row>",
        '<row Id="3" />',
    )
    (batch,) = read_documents(source("Posts.xml", data), ReadOptions(keep=["tags"]))
    assert batch.ids.to_list() == ["1", "2", "3"]
    assert batch.texts.to_list() == [
        "<b> &amp; é\n\nA hop & café link\n1 < 2\n🍺",
        "an answer &unknown;",
        "",
    ]
    assert (batch.kept, batch.errors) == ({"tags": ["<ale>", None, None]}, {})


def test_posts_that_are_cut_off_between_rows_are_an_error():
    with pytest.raises(InputError, match="cut off"):
        read("Posts.xml", posts('<row Id="1" Body="fine" />')[:-8])
    assert read("Posts.xml", "<posts />") == []


def test_a_broken_row_costs_no_other():
    data = posts('<row Id="1" Body="open />', '<row Id="2" Body="fine" />', '<row Id="3" Bo')
    assert read("Posts.xml", data) == [
        ("1", "error: row 1: the <row> is cut off or malformed"),
        ("2", "fine"),
        ("3", "error: row 3: the <row> is cut off or malformed"),
    ]


TEXTS = st.text("a <>&;#x1\"'\né😀", min_size=1).map(lambda text: f"[{text}]")


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4), st.integers(1, 99))
def test_escaping_is_undone_whatever_the_blocks(pairs, block):
    rows = [
        f"<row Title={quoteattr(title)} Body={quoteattr(f'<p>{html.escape(body)}</p>')}/>"
        for title, body in pairs
    ]
    data = posts(*rows).encode("ascii", "xmlcharrefreplace").removeprefix(b"&#65279;")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", block)
        texts = [text for _, text in read("Posts.xml", data)]
    assert texts == [f"{title}\n\n{body}" for title, body in pairs]


@given(
    st.lists(st.sampled_from(["<row ", "<row", 'Body="', *"\"'=&#;<>/ x9", "&lt;", "&#", "<!--"]))
)
def test_any_soup_gives_at_most_a_row_for_each_tag(parts):
    soup = "".join(parts)
    assert (
        1
        <= len(read("Posts.xml", '<posts><row Body=""/>' + soup + "</posts>"))
        <= 1 + soup.count("<row")
    )


@pytest.mark.parametrize("root", ["posts", "mediawiki"])
def test_entities_are_never_expanded(root):
    data = f'<!DOCTYPE {root} [<!ENTITY e "boom">]><{root}><row Id="1" Body="&e;"/></{root}>'
    with pytest.raises(InputError, match="never expanded"):
        read("a.xml", data)


def test_other_xml_is_refused():
    with pytest.raises(InputError, match="its root is <tmx>"):
        read("a.xml", "<tmx><tu>news</tu></tmx>")


def page(number, title, text, namespace=0, extra=""):
    return (
        f"<page><title>{title}</title><ns>{namespace}</ns><id>{number}</id>{extra}"
        f"<revision><text>{text}</text></revision></page>"
    )


def test_the_articles_of_a_mediawiki_dump():
    pages = [
        page(5, "Jazz", "'''Jazz''' is [[Music|music]].{{stub}}"),
        page(6, "Jass", "#REDIRECT [[Jazz]]", extra='<redirect title="Jazz"/>'),
        page(7, "Talk:Jazz", "Hello", namespace=1),
    ]
    data = f"<mediawiki>{''.join(pages)}</mediawiki>"
    ((number, text),) = read("wiki-pages.xml-p1p9", data)
    assert (number, text.strip()) == ("5", "Jazz\n\nJazz is music.")


def test_pages_that_were_cut_out_of_a_dump():
    data = page(5, "Jazz", "Music.") + "\n" + page(6, "Law", "Rules.")
    for name in ("page.xml", "stdin"):
        assert read(name, data) == [("5", "Jazz\n\nMusic."), ("6", "Law\n\nRules.")]
    with pytest.raises(InputError, match="not well-formed"):
        read("page.xml", data[:-9])


def test_a_dump_in_the_encoding_that_it_declares():
    data = f'<?xml version="1.0" encoding="UTF-16"?><mediawiki>{page(5, "Café", "é")}</mediawiki>'
    assert read("a.xml", data.encode("utf-16")) == [("5", "Café\n\né")]


def test_the_articles_of_a_cirrus_dump():
    action = '{{"index":{{"_type":"_doc","_id":"{}"}}}}'.format
    jazz = {"namespace": 0, "title": "Jazz", "text": "Music."}
    lines = [action(5), json.dumps(jazz), action(6), "{broken", action(7)]
    lines += [json.dumps(jazz | {"namespace": 1}), action(8), json.dumps(jazz)]
    assert read("wiki_content.json", "\n".join(lines)) == [
        ("5", "Jazz\n\nMusic."),
        ("2", "error: line 4: not a CirrusSearch page, or one that is cut off"),
        ("8", "Jazz\n\nMusic."),
    ]
