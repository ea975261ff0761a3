"""`topicwalk categories`: categories from links."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any

import typer

from topicwalk.articles.answers import Suggested
from topicwalk.articles.categories.suggester import Suggester
from topicwalk.articles.kinds import CategoriesOptions, layout_of
from topicwalk.articles.pages import Page
from topicwalk.documents import Source
from topicwalk.errors import LimitError, OptionsError
from topicwalk.files.encoding import decode
from topicwalk.files.limits import MAX_DOCUMENT_BYTES, TOO_LARGE
from topicwalk.options import STARTER
from topicwalk_services.cli import article_rows as rows
from topicwalk_services.cli.article_rows import ExplainOption, OutputOption
from topicwalk_services.cli.categories_evaluate import evaluate
from topicwalk_services.cli.classify_inputs import sources_of
from topicwalk_services.cli.common import PackOption, progress, say
from topicwalk_services.cli.status_counts import StatusCounts

app = typer.Typer(
    help="Suggest categories for Wikipedia articles from their links.", no_args_is_help=True
)


@app.command()
def suggest(
    titles: Annotated[list[str] | None, typer.Argument(metavar="[TITLE]...")] = None,
    pack: PackOption = STARTER,
    uncategorized: Annotated[
        bool, typer.Option("--uncategorized", help="Every article without a category.")
    ] = False,
    draft: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Wikitext (- is stdin), under the TITLE given."),
    ] = None,
    from_: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="FILE", help="Titles, or rows with a title or wikitext."),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Doubt present categories; by itself, in the whole pack."),
    ] = False,
    top: Annotated[int, typer.Option(metavar="K", help="0 gives all candidates.")] = 3,
    explain: ExplainOption = True,
    output: OutputOption = None,
) -> None:
    """Rank categories for articles or a draft."""
    layout = layout_of(CategoriesOptions(pack, top, check, explain))
    rows.check_output(output)
    chosen = titles or uncategorized or draft or from_
    if not (chosen or check):
        raise OptionsError("name an article, or give --uncategorized, --draft, --from or --check")
    given: Iterable[Page | str] = titles or []
    if draft:
        given = [_draft(sources_of([draft], output), titles or [])]
    if from_:
        given = chain(given, rows.pages_of(sources_of(from_, output)))
    with progress() as bars:
        bars.add_task("Learning from the pack, which happens once", total=None)
        suggester = Suggester(pack)
    if uncategorized or not chosen:
        more = suggester.titles(categorized=not uncategorized)
        say(f"{len(more):,} articles {'have no category' if uncategorized else 'to check'}.")
        given = chain(given, rows.counted(more, "Ranking", len(more)))

    statuses = StatusCounts()
    found = rows.counting_statuses(
        suggester.pipe(given, top=top, explain=explain, check=check), statuses
    )
    if not chosen:
        found = (row for row in found if row.doubtful)
    if output:
        rows.write(found, output, layout)
    else:
        rows.show(found, ["Article", "Category", "Score", "Because of"], _cells)
    rows.report_failures(statuses)


app.command()(evaluate)


def _draft(sources: list[Source], titles: list[str]) -> Page:
    if len(titles) > 1 or len(sources) != 1:
        raise OptionsError("--draft takes one file, and at most one title; --from takes many")
    with sources[0].open() as file:
        data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise LimitError(f"the draft is {TOO_LARGE}")
    return Page(title="".join(titles), wikitext=decode(data))


def _cells(row: Suggested) -> list[Any]:
    lines: list[list[Any]] = [
        ["", found.name + " (has it)" * found.present, found.score, found.neighbours]
        for found in row.categories
    ] or [["", "", None, row.error or "no evidence"]]
    lines += [
        ["", f"{doubt.name} (doubtful)", doubt.score, f"its other members score {doubt.usual:.2f}"]
        for doubt in row.doubtful or ()
    ]
    lines[0][0] = row.title or "(draft)" * (row.status != "error")
    return lines
