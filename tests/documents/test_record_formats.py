"""Files of many records give a row for each, or are refused by name."""

import gzip
import mailbox
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.reading import read, source, warc
from topicwalk.documents import ReadOptions, read_documents
from topicwalk.errors import InputError

HTTP = "application/http; msgtype=response"


def response(body, media_type="text/html", status="200 OK", extra=""):
    head = f"HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\n{extra}\r\n"
    return head.encode() + body, "response", HTTP


def test_a_crawl_gives_a_row_for_each_page():
    page = "<title>Суд</title><nav>Sports</nav><main><p>договор</p></main>".encode("cp1251")
    data = warc(
        (b"software: x", "warcinfo", "application/warc-fields"),
        (b"GET / HTTP/1.1\r\n\r\n", "request", "application/http; msgtype=request"),
        response(
            gzip.compress(page), "text/html; charset=cp1251", extra="Content-Encoding: gzip\r\n"
        ),
        response(b"\x89PNG", "image/png"),
        response(b"<p>Gone</p>", status="404 Not Found"),
        response(b"not gzip", extra="Content-Encoding: gzip\r\n"),
        ("café".encode(), "conversion", "text/plain"),
        (b"", "conversion", "text/plain"),
    )
    rows = read("stdin", gzip.compress(data))
    assert [name[-1] for name, _ in rows] == list("345678")
    assert rows[0][1] == "Суд\n\nдоговор"
    for (_, text), problem in zip(rows[1:4], ["image/png", "HTTP 404", "damaged"], strict=True):
        assert text.startswith("error: record") and problem in text
    assert [text for _, text in rows[4:]] == ["café", ""]


def test_a_crawl_that_is_cut_inside_a_record_is_an_error():
    first = warc((b"one\n", "conversion", "text/plain"))
    for second in [(b"two\nlines", "conversion", "text/plain"), response(b"<p>two\nlines")]:
        data = first + warc(second)
        for size in range(len(first) + 1, len(data) - 4):
            with pytest.raises(InputError, match="cut off or damaged"):
                read("a.warc", data[:size])


def test_a_crawl_whose_line_ends_were_changed_is_an_error():
    record = warc((b"one", "conversion", "text/plain"))
    with pytest.raises(InputError, match="line ends"):
        read("a.wet", record.replace(b"\r", b"") + record * 2)


def test_a_crawl_of_metadata_alone_is_refused():
    with pytest.raises(InputError, match="no pages"):
        read("a.wat", warc((b"{}", "metadata", "application/json")))


def message(text, subject="", **settings):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = "ann@example.org", subject, "<m@example>"
    mail.set_content(text, **settings)
    return mail


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "koi8-r"])
def test_a_message_gives_its_subject_and_text(transfer, charset):
    data = bytes(message("Суд оставил", "Договор в силе", cte=transfer, charset=charset))
    for name in ("a.eml", "1700000000.M1.host:2,S"):
        assert read(name, data) == [(name, "Договор в силе\n\nСуд оставил")]


def test_of_a_message_with_parts_the_text_counts_once():
    mail = message("plain words")
    mail.add_alternative("<p>rich words</p>", subtype="html")
    mail.add_attachment("an attachment", filename="a.txt")
    (batch,) = read_documents(source("a.eml", bytes(mail)), ReadOptions(keep=["From"]))
    assert (batch.texts[0], batch.kept) == ("plain words", {"From": ["ann@example.org"]})
    rich = message("<style>p{}</style><p>rich &amp; words</p>", subtype="html")
    assert read("a.eml", bytes(rich)) == [("a.eml", "rich & words")]


LINES = st.sampled_from(["From here on", "From: me", "To: you", "", "café", "a=b", "--"])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(LINES).map("\n".join), min_size=1, max_size=4))
def test_what_the_mailbox_module_writes_comes_back(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("mail") / "Inbox"
    box = mailbox.mbox(path)
    for text in texts:
        box.add(message(text))
    box.close()
    expected = [("m@example", text.strip()) for text in texts]
    assert read("Inbox", path.read_bytes()) == expected
    assert read("a.mbox", path.read_bytes().replace(b"\n", b"\r\n")) == expected


RSS = """<?xml version="1.0" encoding="{}"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><title>All</title>
<item><guid>a</guid><title>Café</title>
<description>&lt;p>One &amp;amp; all&lt;/p></description></item>
<item><link>http://example.org/b</link><description>Short</description>
<content:encoded><![CDATA[<p>The whole <item> text</p>]]></content:encoded></item>
<item/></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>All</title>
<entry><id>urn:a</id><title>1 &lt; 2</title><summary>Plain &lt;b></summary></entry></feed>"""


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_a_feed_gives_a_row_for_each_entry(encoding):
    expected = [("a", "Café\n\nOne & all"), ("http://example.org/b", "The whole text"), ("3", "")]
    assert read("feed", RSS.format(encoding).encode(encoding)) == expected


def test_atom_and_feeds_with_faults():
    assert read("a.atom", ATOM) == [("urn:a", "1 < 2\n\nPlain <b>")]
    assert len(read("a.rss", RSS.format("utf-8").replace("Short", "R&D"))) == 3
    with pytest.raises(InputError, match="cut off"):
        read("a.rss", RSS.format("utf-8")[:-20])


def test_the_output_of_wikiextractor():
    doc = '<doc id="{0}" url="http://example.org/{0}" title="A "b" &amp; c">\n{1}\n</doc>\n'.format
    data = doc(7, "R&D &lt; 1") + doc(9, "")
    assert read("wiki_00", data) == [("7", "R&D < 1"), ("9", "")]
    with pytest.raises(InputError, match=r"article 2: .* cut off"):
        read("wiki_00", data[:-4])


def test_json_lines_in_a_text_file():
    assert read("a.txt", '{"text": "a"}\n{"text": "b"}\n') == [("1", "a"), ("2", "b")]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.bib", "% Ours\n\n@article{a,\n title={Law}\n}\n", "BibTeX"),
        ("a.txt", "\ufeffTY  - JOUR\r\nTI  - Law\r\nER  - \r\n", "RIS"),
        ("a.nbib", "\nPMID- 123\nTI  - Law\n", "MEDLINE"),
        ("savedrecs.txt", "FN Clarivate Analytics\nVR 1.0\nPT J\n", "Web of Science"),
        ("a.enw", "%0 Journal Article\n%T Law\n", "EndNote"),
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nHello\r\n", "subtitles"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n", "subtitles"),
        ("a.ass", "[Script Info]\nTitle: A\n", "subtitles"),
        ("a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\n", "iCalendar"),
        ("tweets.js", 'window.YTD.tweets.part0 = [{"tweet": {}}]', "Twitter"),
        ("chat.txt", "1/2/24, 9:15 PM - Ann: Hi\nall\n1/2/24, 9:16 PM - Bo: Hi\n", "WhatsApp"),
        ("_chat.txt", "[01.02.24, 21:15:00] Ann: Hi\n[01.02.24, 21:16:00] Bo: Hi\n", "WhatsApp"),
        ("a", "<DOC>\n<DOCNO>1</DOCNO>\n</DOC>\n", "TREC"),
        ("a.conllu", "# sent_id = 1\n1\tLaw\n", "CoNLL"),
        ("train.txt", "__label__law The court\n", "fastText"),
        ("a.sql", "-- MySQL dump 10.13\n", "SQL dump"),
        ("a.html", "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><DT>Law</DL>", "bookmarks"),
    ],
)
def test_other_files_of_records_are_refused_by_name(name, data, kind):
    for given_name in (name, "stdin"):
        with pytest.raises(InputError, match=f"{kind}.*--input-format"):
            read(given_name, data)
    assert len(read(name, data, format="text")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "From the start, at 9:15\nNote: we were late",
        "From: Ann\nTo: all staff\n\nA memo",
        "@ann {hello, you}\nand more",
        "Thanks @ann(and Bo), again",
        "1/2/24, 9:15 - the meeting began.\nIt was long.",
        "[2024-01-02 09:15] The meeting began.\n[2024-01-02 11:00] It ended.",
    ],
)
def test_prose_is_not_taken_for_records(text):
    assert read("a.txt", text) == [("a.txt", text)]
