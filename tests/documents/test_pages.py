import docx
import pytest

from support.reading import pdf, read, saved, zipped
from topicwalk.errors import InputError


def text_of(name, data, **options):
    ((identifier, text),) = read(name, data, **options)
    assert identifier == name
    return text


def test_plain_text_whole_or_by_the_line():
    data = "One, café\r\n\r\nTwo\u2028too\r\n"
    assert text_of("a.txt", data.encode("utf-16")) == text_of("notes", data) == data
    assert read("a.txt", "\ufeff" + data, lines=True) == [("1", "One, café"), ("3", "Two\u2028too")]


@pytest.mark.parametrize(
    "line", ["Hello,text me later", "Title\tThe Raven", "text", "[1] A note", "{braces} only"]
)
def test_prose_is_not_taken_for_a_table_or_json(line):
    assert text_of("stdin", f"{line}\nand more") == f"{line}\nand more"


def test_an_empty_pipe_holds_no_document():
    assert (read("stdin", ""), read("a.txt", "")) == ([], [("a.txt", "")])


def test_markdown_loses_its_markup_and_keeps_its_offsets():
    data = "---\nlayout: post\n---\n# On _jazz_\n"
    data += "**A** [band](http://x.org/a_(b)) <br>\n```sql\nmy_x\n```"
    text = text_of("a.md", data)
    assert text.split() == ["#", "On", "jazz", "A", "band", "my_x"]
    assert text.index("band") == data.index("band")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "utf-16"])
def test_html_gives_its_main_text(encoding):
    data = """<!doctype html><meta charset="windows-1251"><title>Суд</title><style>p{}</style>
    <nav><a href="/">Sports</a></nav><main><p>The <b>court</b> &amp; договор оставил.</p></main>
    <script>football()</script><footer>Cookies</footer>"""
    assert text_of("a.html", data.encode(encoding)) == "Суд\n\nThe court & договор оставил."


def test_html_declares_its_encoding_long_before_it_needs_it():
    data = f'<meta charset="windows-1251"><script>{"x();" * 20_000}</script><p>Суд</p>'
    assert text_of("a.html", data.encode("cp1251")) == "Суд"


def test_words_broken_across_the_lines_of_a_pdf_are_whole():
    data = pdf(["The consti-", "tution and the par-"], ["liament of", "Rome"])
    assert text_of("a.pdf", data).split() == [
        "The",
        "constitution",
        "and",
        "the",
        "parliament",
        "of",
        "Rome",
    ]


def test_a_pdf_with_no_text_layer_says_so():
    assert "no text layer" in text_of("scan.pdf", pdf([]))


def test_word_paragraphs_and_tables():
    document = docx.Document()
    paragraph = document.add_paragraph("The co")
    paragraph.add_run("urt\tsat").bold = True
    document.add_table(1, 1).cell(0, 0).text = "in Rome"
    assert text_of("upload", saved(document.save)) == "The court\tsat\nin Rome"


def test_entities_in_a_word_document_are_never_expanded():
    body = '<!DOCTYPE d [<!ENTITY e "boom">]><d><t>&e;</t></d>'
    with pytest.raises(InputError, match="never expanded"):
        read("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": body}))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n....", "an image"),
        ("a.csv", b"\xff\xd8\xff\xe0", "an image"),
        ("a", b"Rar!\x1a\x07\x00", "RAR"),
        ("a.txt", bytes(range(256)) * 9, "binary data"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old or locked Office"),
        ("a.pptx", zipped({"[Content_Types].xml": "", "ppt/a.xml": ""}), "save it as PDF"),
        ("a.html", b"<div>" * 6000, "nested deeper"),
        (
            "a.docx",
            zipped({"[Content_Types].xml": "", "word/document.xml": "<p>" * 6000}),
            "nested",
        ),
        ("a.pdf", b"%PDF-1.4 and no more", "PDF is cut off or damaged"),
        ("a.parquet", b"text", "Parquet file is cut off or damaged"),
        ("a.xlsx", b"text", "workbook is cut off or damaged"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_is_no_document_is_not_read_as_text(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read(name, data)
