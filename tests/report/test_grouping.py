import random
from collections import Counter
from datetime import date, timedelta

import pytest
from lxml import html

from topicwalk.errors import InputError, LimitError, OptionsError
from topicwalk.report.charts import make_report
from topicwalk.report.corpus import read_corpus
from topicwalk.report.image import render_image
from topicwalk.report.page import render_page

SPELLINGS = {
    "iso": lambda d: d.isoformat(),
    "zoned": lambda d: f"{d}T23:30:00-08:00",
    "slashes": lambda d: f"{d:%Y/%m/%d}",
    "compact": lambda d: int(f"{d:%Y%m%d}"),
    "american": lambda d: f"{d.month}/{d.day}/{d.year} 4:05 PM",
    "british": lambda d: f"{d:%d/%m/%y}",
    "german": lambda d: f"{d:%d.%m.%Y}",
    "words": lambda d: f"{d:%B} {d.day}, {d.year}",
    "excel words": lambda d: f"{d:%d-%b-%Y}".upper(),
    "mail": lambda d: f"{d:%a, %d %b %Y} 10:00:00 +0200",
    "excel number": lambda d: (d - date(1899, 12, 30)).days + 0.5,
    "unix": lambda d: (d - date(1970, 1, 1)).days * 86400 + 60,
    "unix milliseconds": lambda d: str((d - date(1970, 1, 1)).days * 86_400_000),
}
FORMATS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}


def row(topic="Law", **kept):
    return {"id": "1", "status": "ok", "topics": [{"name": topic, "score": 1.0}], "kept": kept}


def sizes(values, column="when", **options):
    corpus = read_corpus(([row(**{column: value})] for value in values), column, **options)
    return {name: group.statuses.total() for name, group in corpus.groups.items()}


@pytest.mark.parametrize("every", FORMATS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_spelling_of_dates_gives_the_same_periods(spelling, every):
    rng = random.Random(1)
    days = [date(2020, 11, 1) + timedelta(rng.randrange(500)) for _ in range(60)]
    found = sizes(map(SPELLINGS[spelling], days), every=every)
    all_days = (min(days) + timedelta(n) for n in range((max(days) - min(days)).days + 1))
    assert list(found) == list(dict.fromkeys(day.strftime(FORMATS[every]) for day in all_days))
    assert +Counter(found) == Counter(day.strftime(FORMATS[every]) for day in days)


def test_the_order_of_day_and_month_is_asked_for_only_where_it_matters():
    assert sizes(["3/4/2024", "NaT"], every="year") == {"2024": 1, "(empty)": 1}
    assert sizes(["03.04.2024"], every="month") == {"2024-04": 1}
    assert sizes(["3/4/2024"], every="month", order="mdy") == {"2024-03": 1}
    with pytest.raises(InputError, match="--date-order"):
        sizes(["3/4/2024"], every="month")
    with pytest.raises(InputError, match=r"'3/14/2024'.*'14/3/2024'"):
        sizes(["14/3/2024", "3/14/2024"], every="month")


@pytest.mark.parametrize("cell", ["soon", "2024", "March 5", "7", "31/31/2024", "10:30", "9" * 50])
def test_what_tells_no_month_is_named(cell):
    with pytest.raises(InputError, match=cell):
        sizes(["2024-03-05", cell], every="month")


def test_a_stray_date_is_refused_with_the_span():
    with pytest.raises(LimitError, match="from 1970-01-01 to 2024-03-05"):
        sizes(["1970-01-01", "2024-03-05"], every="day")


def test_the_column_of_dates_is_found_unless_there_are_two():
    assert read_corpus([[row(title="A text", sent="2024-03-05")]], every="month").by == "sent"
    with pytest.raises(OptionsError, match="'sent', 'read'"):
        read_corpus([[row(sent="2024-03-05", read="2024-03-06")]], every="month")
    with pytest.raises(OptionsError, match="--keep"):
        read_corpus([[row(title="A text")]], every="month")


def test_a_timeline_has_a_column_for_each_period_with_or_without_rows():
    rows = [row("<b>", d="2024-01-05"), row("Law", d="2024-03-01"), row("<b>", d="2024-03-31")]
    report = make_report(read_corpus([rows], every="month"), "Title")
    page = html.fromstring(render_page(report))
    [timeline] = page.find_class("timeline")
    assert [name.text for name in timeline.find_class("name")] == ["Documents", "<b>", "Law"]
    assert [cell.get("title") for cell in timeline.find_class("columns")[1]] == [
        "2024-01: 100% (1)",
        "2024-02: 0% (0)",
        "2024-03: 50% (1)",
    ]
    assert b"2024-02" in render_image(report, "svg")


@pytest.mark.parametrize(
    ("column", "cells", "options"),
    [
        ("kind", [["ale", "hops"], ["Ale"], []], {}),
        ("kind", ["<ale><hops>", "<ale>", ""], {}),
        ("kind", ["|ale|hops|", "|ale|", None], {}),
        ("kind", ['["ale","hops"]', "['ale']", "[]"], {}),
        ("Tags", ["ale, hops, ale", "ALE", ""], {}),
        ("keywords", ["ale;hops", "ale;", " "], {}),
        ("kind", ["ale hops", "ale", ""], {"separator": " "}),
    ],
)
def test_a_row_counts_for_each_of_its_tags(column, cells, options):
    assert sizes(cells, column, **options) == {"ale": 2, "hops": 1, "(empty)": 1}


def test_a_comma_in_another_column_separates_nothing():
    assert sizes(["Paris, Texas"], "place") == {"Paris, Texas": 1}


def test_of_many_tags_the_commonest_get_charts():
    rows = [row(tags=[f"tag {n}" for n in range(size)]) for size in (300, 24, 24, 2)]
    report = make_report(read_corpus([rows], "tags"), "Title")
    assert [chart.title for chart in report.groups] == [f"tag {n}" for n in range(24)]
    assert report.whole.documents == "4 documents"
    assert b"without its 276 rarer tags" in render_page(report)


def test_categories_and_entities_count_once_in_each_document():
    def with_both(*names):
        entities = [{"start": 0, "end": 1, "text": "x", "article": name} for name in names]
        categories = [{"name": name, "score": 0.5} for name in dict.fromkeys(names)]
        return row() | {"entities": entities, "categories": categories}

    batches = [[with_both("Rome", "Rome", "Oslo"), with_both()], [with_both("Rome"), with_both()]]
    for subject in "categories", "entities":
        bars = make_report(read_corpus(batches, of=subject), "Title").whole.bars
        assert [(b.name, b.amount, b.share) for b in bars] == [("Rome", 2, 0.5), ("Oslo", 1, 0.25)]
        with pytest.raises(OptionsError, match=f"classify with --{subject}"):
            read_corpus([[row()]], of=subject)
