import io

import pytest

from support.wikis import SMALL, cirrus_dump, xml_dump, xml_page
from topicwalk.errors import InputError
from topicwalk.sources import cirrus
from topicwalk.sources.mediawiki import Page, XmlDump


def xml(content):
    return list(XmlDump(io.BytesIO(content), "d.xml"))


def records(content):
    return list(cirrus.read_pages(io.BytesIO(content), "d.json"))


def test_only_a_namespace_is_taken_off_a_title():
    pages = [xml_page(1, 0, "Alien: Covenant", "a < b"), xml_page(2, 14, "Category:A: B", "")]
    assert xml(xml_dump(SMALL, pages)) == [
        Page(1, 0, "Alien: Covenant", "", "a < b"),
        Page(2, 14, "A: B", "", ""),
    ]


def test_old_dumps_and_histories():
    page = (
        "<page><title>Category:Old</title><id>4</id><redirect /><revision><text>first</text>"
        "</revision><revision><text>#REDIRECT [[:Category:New_one]]</text></revision></page>"
    )
    expected = Page(4, 14, "Old", "Category:New one", "#REDIRECT [[:Category:New_one]]")
    assert xml(xml_dump(SMALL, [page])) == [expected]


def test_every_cut_of_xml_is_noticed():
    content = xml_dump(SMALL, [xml_page(1, 0, "É", "text")])
    for end in range(len(content)):
        with pytest.raises(InputError, match="cut off"):
            xml(content[:end])


def test_entities_read_no_files(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    declared = f'<!DOCTYPE m [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'.encode()
    content = declared + xml_dump(SMALL, [xml_page(1, 0, "A", "TEXT")]).replace(b"TEXT", b"x&e;")
    assert xml(content)[0].text == "x"


@pytest.mark.parametrize(
    ("page", "message"),
    [("<page><ns>0</ns></page>", "needs a title"), ("<page><title></page>", "not well-formed")],
)
def test_broken_pages_are_refused(page, message):
    with pytest.raises(InputError, match=message):
        xml(xml_dump(SMALL, [page]))


def test_cirrus_records_of_each_age():
    content = (
        b'{"index":{"_type":"namespace","_id":"0"}}\n{"name":[""]}\n'
        b'{"index":{"_type":"page","_id":"12"}}\n{"title":"A","text":null,"category":["C"]}\n\n'
        b'{"index":{"_id":13}}\r\n{"title":"B","namespace":14,"page_id":13}'
    )
    assert records(content) == [
        cirrus.CirrusPage("A", 12, category=["C"]),
        cirrus.CirrusPage("B", 13, namespace=14),
    ]


def test_a_cut_cirrus_dump_is_noticed():
    content = cirrus_dump(SMALL)
    for end in (len(content) - 5, content.index(b"\n") + 1):
        with pytest.raises(InputError, match="cut off"):
            records(content[:end])


@pytest.mark.parametrize(
    ("text", "target"), [("#redirect [[New_one#Top]]", "New one"), ("See #REDIRECT [[A]]", "")]
)
def test_a_redirect_needs_no_element_of_its_own(text, target):
    assert xml(xml_dump(SMALL, [xml_page(1, 0, "Old", text)]))[0].redirect == target
