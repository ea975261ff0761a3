"""`topicwalk learn`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from topicwalk.errors import OptionsError
from topicwalk.options import STARTER, Options
from topicwalk_services.cli import classify
from topicwalk_services.cli.common import JsonOption, LanguageOption, PackOption, progress, say
from topicwalk_services.cli.corpus_input import readable, with_reading

if TYPE_CHECKING:
    from topicwalk.documents import ReadOptions, Source
    from topicwalk.learning.learner import Learner

app = typer.Typer()


@app.command()
@with_reading
def learn(
    reading: "ReadOptions",
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="NAME|FILE", help="For --model to use.")
    ],
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Unlabelled texts. - is a pipe.")
    ] = None,
    examples: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Texts with labels. Repeat it for more."),
    ] = None,
    label_field: Annotated[
        str, typer.Option(metavar="NAME", help="The examples' column with the labels.")
    ] = "label",
    topics: Annotated[
        str | None, typer.Option(metavar="SET|FILE", help="By default, the examples' labels.")
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A topic. Repeat it for more.")
    ] = None,
    pack: PackOption = STARTER,
    language: LanguageOption = None,
    seed: classify.SeedOption = 0,
    write_sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new .xlsx or .csv of the texts most worth labelling."),
    ] = None,
    sheet_rows: Annotated[int, typer.Option(min=1, metavar="N", help="How many of them.")] = 100,
    as_json: JsonOption = False,
) -> None:
    """Learn a topic model from topic names, unlabelled texts and examples, in any mix.

    A terminal gets tables of what was learned, and a pipe gets JSON.
    """
    from topicwalk.learning import sheet as sheets
    from topicwalk.learning.learner import Learner
    from topicwalk.model_files import TOPIC_MODELS
    from topicwalk.topics.files import topics_option
    from topicwalk_services.cli.classify_inputs import sources_of
    from topicwalk_services.cli.learn_view import show_report

    TOPIC_MODELS.check_replaceable(TOPIC_MODELS.locate(output))
    if write_sheet:
        sheets.check_new(write_sheet)
    if write_sheet and not (inputs or examples):
        raise OptionsError("--write-sheet picks from unlabelled texts: give a file of them")
    learner = Learner(
        Options(pack, topics_option(topics, pack), topic or [], language=language), seed=seed
    )
    with progress() as bars:
        bars.add_task("Learning", total=None)
        for source in sources_of(examples, None) if examples else ():
            _add_examples(learner, source, reading, label_field, shared=not inputs)
        if inputs:
            learner.add_documents(readable(sources_of(inputs, None), reading))
        lesson = learner.learn()
    say(f"the model is in {lesson.model.save(output)}")
    if write_sheet:
        questions = lesson.findings.questions(sheet_rows)
        sheets.write_questions(questions, lesson.model.names, write_sheet)
        say(f"label the {len(questions):,} texts in {write_sheet}, and give it as --examples")
    if as_json or not sys.stdout.isatty():
        typer.echo(msgspec.json.encode(lesson.report))
    else:
        show_report(lesson.report)


def _add_examples(
    learner: "Learner", source: "Source", reading: "ReadOptions", field: str, shared: bool
) -> None:
    """Unless they are the only input, examples take from the reading options only the columns."""
    from topicwalk.documents import ReadOptions
    from topicwalk.evaluation.labels import naming_label_field
    from topicwalk.learning.sheet import example_options

    own = reading if shared else ReadOptions(reading.text_fields, reading.id_field)
    own = example_options(source, own, field)
    with naming_label_field():
        learner.add_documents(readable([source], own), own.keep[0])
