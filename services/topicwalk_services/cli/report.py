"""topicwalk report: a chart of what a corpus is about."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from topicwalk.documents import Source
from topicwalk.errors import OptionsError
from topicwalk.files.drafts import write_whole
from topicwalk.output import check_target, read_results
from topicwalk.report import image
from topicwalk.report.charts import Measure, Report, counted, make_report
from topicwalk.report.corpus import read_corpus
from topicwalk.report.page import render_page
from topicwalk.report.periods import Every, Order
from topicwalk.report.totals import Subject
from topicwalk_services.cli.common import progress, say

app = typer.Typer()

_PAGES = ("html", "htm")


@app.command()
def report(
    results: Annotated[
        Path, typer.Argument(help="A file that classify or a job wrote, or - for standard input.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help=".html, .png, .svg or .pdf")
    ],
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="One chart for each value or tag of a kept column."),
    ] = None,
    of: Annotated[Subject, typer.Option(help="What gets the bars.")] = "topics",
    every: Annotated[
        Every | None, typer.Option(help="A timeline, by the kept column that has dates.")
    ] = None,
    date_order: Annotated[
        Order | None, typer.Option(help="For dates such as 3/5/2024, if none tells.")
    ] = None,
    separator: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What stands between the tags of --by.")
    ] = None,
    measure: Annotated[
        Measure, typer.Option(help="Count documents by first topic, or add up scores or paths.")
    ] = "documents",
    top: Annotated[
        int | None, typer.Option(min=0, metavar="K", help="Topics with a bar; 0 gives all.")
    ] = None,
    depth: Annotated[
        int, typer.Option(min=1, metavar="N", help="The level of a tree that gets the bars.")
    ] = 1,
    title: Annotated[str | None, typer.Option(help="The heading.")] = None,
) -> None:
    """Chart the topics of a corpus, as one HTML file or an image."""
    if (date_order and not every) or (separator and (every or by is None)):
        raise OptionsError("--date-order belongs to --every, and --separator to --by alone")
    format = _format(output)
    piped = str(results) == "-"
    source = Source.of(sys.stdin.buffer, "standard input") if piped else results
    with progress() as bars:
        bars.add_task("Adding up the results", total=None)
        corpus = read_corpus(read_results(source), by, of, every, date_order, separator)
    title = title or ("Topics" if piped else f"Topics in {results.name}")
    charts = make_report(corpus, title, measure, top, depth)
    write_whole(output, [render_page(charts) if format in _PAGES else _picture(charts, format)])
    groups = (
        f" in {counted(len(charts.periods or charts.groups), every or 'group')}"
        if charts.groups
        else ""
    )
    say(f"wrote {output}: {charts.whole.documents}{groups}")


def _format(output: Path) -> str:
    """Whatever would stop the writing is found before a long file is read."""
    format = output.suffix[1:].lower()
    if format in image.FORMATS:
        image.require_plots()
    elif format not in _PAGES:
        raise OptionsError(f"{output}: a report's name must end in .html, .png, .svg or .pdf")
    check_target(output, format)
    return format


def _picture(charts: Report, format: str) -> bytes:
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        picture = image.render_image(charts, format)
    if format != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        say("the image's font lacks some characters, which show as boxes; .svg and .html have all")
    return picture
