import pytest
from lxml import etree, html
from typer.testing import CliRunner

from topicwalk.errors import InputError, OptionsError
from topicwalk.options import Options
from topicwalk.output import FORMATS, Layout, convert
from topicwalk.results import Result, Topic, to_lines
from topicwalk_services.cli.report import app

MARKUP = '<script>alert(1)</script>"$\\frac$'


def result(id, topic, year, text="Some text"):
    topics = [Topic(topic, 0.75, 0.5), Topic("History", 0.25, 0.1)] if topic else []
    return Result(id, "ok" if topic else "no_evidence", topics, kept={"year": year, "body": text})


RESULTS = [
    result("007", "Law", 2024, "The court sat."),
    result("2", "Law", 2025),
    result("3", "Music", 2025),
    result("4", None, 2026),
    Result("5", "error", [], "line 6: broken", kept={"year": None, "body": None}),
]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(results, format="jsonl"):
    layout = Layout.of(Options(), 3, ("year", "body"))
    with open(f"results.{format}", "wb") as file:
        file.writelines(convert([to_lines(results)], format, layout))
    return file.name


def run(*arguments, output="report.html", input=None):
    done = CliRunner().invoke(app, [*arguments, "-o", output], input, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    with open(output, "rb") as file:
        return file.read()


def charts(page):
    return {
        chart.findtext(".//h3"): [
            [cell.text for cell in row if cell.text] for row in chart.find_class("row")
        ]
        for chart in html.fromstring(page).find_class("chart")
    }


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_of_results_gives_the_same_charts(format):
    page = run(save(RESULTS, format), "--by", "Year")
    assert charts(page) == {
        "2024": [["Law", "1", "100%"], ["Music", "0", "0%"]],
        "2025": [["Law", "1", "50%"], ["Music", "1", "50%"]],
        "2026": [],
        "(empty)": [],
        "Whole corpus": [["Law", "2", "67%"], ["Music", "1", "33%"]],
    }
    tree = html.fromstring(page)
    assert [count.text for count in tree.iter("dd")] == ["5", "3", "1", "1"]
    assert tree.find(".//li").text_content() == "The court sat.id 007 · score 75%"


def test_results_come_from_a_pipe():
    page = run("-", "--measure", "score", "--top", "1", input=to_lines(RESULTS))
    assert charts(page) == {
        "Whole corpus": [["Law", "1.5", "50%"], ["2 other topics", "1.5", "50%"]]
    }


def test_the_page_is_self_contained_and_text_stays_text():
    name = save([result(MARKUP, MARKUP, MARKUP, MARKUP)])
    tree = html.fromstring(run(name, "--by", "year", "--title", MARKUP))
    assert not tree.xpath("//script | //link | //@src | //@href")
    assert "url(" not in tree.findtext(".//style")
    for place in ("h1", "h3", "bdi[@class='name']", "li/p", "li//bdi"):
        assert tree.findtext(f".//{place}") == MARKUP
    assert tree.find(".//bdi[@class='name']").get("title") == MARKUP


def test_images_by_ending():
    name = save([*RESULTS, result("6", "$\\frac$ <b>\x01", 2024)])
    assert run(name, output="a.PNG").startswith(b"\x89PNG")
    assert run(name, output="a.pdf").startswith(b"%PDF")
    texts = set(etree.fromstring(run(name, "--by", "year", output="a.svg")).itertext("{*}text"))
    assert {"2025  ·  2 documents", "Law", "50%  (1)", "$\\frac$ <b>"} <= texts


def test_a_png_says_when_its_font_lacks_characters():
    done = CliRunner().invoke(app, [save([result("1", "法律", 2024)]), "-o", "a.png"])
    assert "lacks some characters" in done.output


@pytest.mark.parametrize(
    ("arguments", "output", "message"),
    [
        (["--by", "site"], "a.html", "it has 'year', 'body'.*--keep 'site'"),
        ([], "results.jsonl", "must end in .html"),
        ([], "missing/a.html", "no folder missing"),
    ],
)
def test_wrong_options(arguments, output, message):
    with pytest.raises(OptionsError, match=message):
        run(save(RESULTS), *arguments, output=output)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"id": "1", "text": "An input, not a result"}\n',
        b'{"id": "1", "status": "ok", "topics": ["Law"]}\n',
        to_lines(RESULTS)[:-20],
        to_lines(RESULTS).replace(b"0.75", b"NaN"),
        to_lines(RESULTS).replace(b"0.25", b"Infinity"),
    ],
)
def test_what_is_not_results_leaves_the_last_report_alone(tmp_path, content):
    earlier = run(save(RESULTS))
    (tmp_path / "other.jsonl").write_bytes(content)
    with pytest.raises(InputError):
        run("other.jsonl")
    assert (tmp_path / "report.html").read_bytes() == earlier
