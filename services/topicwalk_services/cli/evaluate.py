"""`topicwalk evaluate`: against labels, or by a rating study."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from topicwalk.errors import OptionsError
from topicwalk.options import Options
from topicwalk_services.cli import classify
from topicwalk_services.cli.common import (
    JsonOption,
    progress,
    say,
    with_options,
)

if TYPE_CHECKING:
    from topicwalk.documents import ReadOptions, Source
    from topicwalk.evaluation.evaluator import Evaluation
    from topicwalk.evaluation.scoring import Skipped

app = typer.Typer()


def _study(summary: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=summary, metavar=metavar, rich_help_panel="Rating study")


@app.command()
@with_options
def evaluate(
    options: Options,
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Texts and labels, in any format. - is a pipe."),
    ],
    text_field: classify.TextFieldOption = None,
    label_field: Annotated[
        str | None,
        typer.Option(help="The column with the labels.", metavar="NAME", rich_help_panel="Input"),
    ] = None,
    id_field: classify.IdFieldOption = None,
    lines: classify.LinesOption = False,
    input_format: classify.InputFormatOption = None,
    encoding: classify.EncodingOption = None,
    sheet: classify.SheetOption = None,
    no_header: classify.NoHeaderOption = False,
    mistakes: Annotated[
        int, typer.Option(metavar="N", help="How many of the worst mistakes to show.")
    ] = 10,
    adapt: classify.AdaptOption = False,
    as_json: JsonOption = False,
    write_sheet: Annotated[
        Path | None, _study("Write a .xlsx or .csv sheet for raters, and its key.", metavar="FILE")
    ] = None,
    sample: Annotated[int, _study("Texts to rate, of each label; 0 is all.", metavar="N")] = 200,
    seed: Annotated[int, _study("For the sample, the random topics and --adapt.", metavar="N")] = 0,
    replace: Annotated[bool, _study("Write over an earlier sheet and key.", "--replace")] = False,
    key: Annotated[
        Path | None, _study("Score the FILEs as filled-in sheets of this key.", metavar="FILE")
    ] = None,
) -> None:
    """Score the topics against a labelled file. With no topics given, the labels are the topics.

    A terminal gets tables, and a pipe gets JSON.
    """
    from topicwalk_services.cli import evaluate_view as view
    from topicwalk_services.cli.classify_inputs import ReadOptions, sources_of

    if adapt and (write_sheet or key):
        raise OptionsError("a rating study takes a model that is learned first: give --model")
    if write_sheet and key:
        raise OptionsError("--write-sheet starts a study and --key scores one: give one of the two")
    reading = ReadOptions(
        tuple(text_field or ()),
        id_field,
        lines=lines,
        format=input_format,  # type: ignore[arg-type]
        encoding=encoding,
        sheet=sheet,
        no_header=no_header,
    )
    sources = sources_of(inputs, write_sheet)
    result: Any
    if write_sheet:
        result = _write(sources, reading, label_field, options, write_sheet, sample, seed, replace)
        show: Any = view.show_sheet
    elif key:
        from topicwalk.evaluation.ratings import score_sheets
        from topicwalk.evaluation.study import read_key

        result, show = score_sheets(sources, read_key(key), reading), view.show_study
        if result.unfinished:
            say(f"Left out: {result.unfinished:,} with only some of their ratings.")
    else:
        result = _evaluate(
            sources, reading, label_field or "label", options, mistakes, seed if adapt else None
        )
        show = view.show_evaluation
    if as_json or not sys.stdout.isatty():
        typer.echo(msgspec.json.encode(result))
    else:
        show(result)


def _say_skipped(skipped: "Skipped") -> None:
    if skipped.unlabelled:
        say(f"Left out: {skipped.unlabelled:,} without a label.")
    if skipped.unreadable:
        say(f"Left out: {skipped.unreadable:,} unreadable. The first: {skipped.first_problem}")


def _evaluate(
    sources: list["Source"],
    reading: "ReadOptions",
    field: str,
    options: Options,
    mistakes: int,
    seed: int | None,
) -> "Evaluation":
    """With a `seed`, it adapts."""
    from topicwalk.evaluation import labelled
    from topicwalk.learning.adapting import adapted

    with progress() as bars:
        task = bars.add_task("Evaluating", total=None)
        result = labelled.evaluate(
            sources,
            options,
            reading=reading,
            label_field=field,
            mistakes=mistakes,
            note=say,
            adapt=None if seed is None else partial(adapted, seed=seed),
            progress=lambda done, total: bars.update(task, completed=done, total=total),
        )
    _say_skipped(result.skipped)
    if result.failed:
        say(f"Counted as wrong: {result.failed:,} that failed. The first: {result.first_failure}")
    return result


def _write(
    sources: list["Source"],
    reading: "ReadOptions",
    field: str | None,
    options: Options,
    path: Path,
    sample: int,
    seed: int,
    replace: bool,
) -> dict[str, Any]:
    from topicwalk.evaluation.labels import read_labelled
    from topicwalk.evaluation.scoring import Skipped
    from topicwalk.evaluation.sheet import ENDINGS, write_sheet
    from topicwalk.evaluation.study import design_study
    from topicwalk.files.drafts import drafting
    from topicwalk.pipeline import Pipeline

    if path.suffix.lower() not in ENDINGS:
        raise OptionsError(f"{path}: a sheet's name must end in {' or '.join(ENDINGS)}")
    pipeline, skipped, key_path = Pipeline(options), Skipped(), path.with_suffix(".key.json")
    with drafting([key_path, path], replace) as (key_draft, sheet_draft):
        batches = read_labelled(sources, reading, field, pipeline, say)
        key, texts = design_study(batches, pipeline, sample, seed, skipped)
        write_sheet(key, texts, sheet_draft)
        key_draft.write_bytes(msgspec.json.encode(key) + b"\n")
    _say_skipped(skipped)
    rows = sum(len(entry.topics) for entry in key.texts)
    return {"sheet": str(path), "key": str(key_path), "texts": len(texts), "rows": rows}
