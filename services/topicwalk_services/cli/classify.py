"""`topicwalk classify`. Its imports are late, so that `--text` and `--help` start fast."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from topicwalk.errors import OptionsError
from topicwalk.options import Options
from topicwalk_services.cli.classify_state import Invocation
from topicwalk_services.cli.common import with_options

app = typer.Typer()


def _input(summary: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=summary, rich_help_panel="Input", metavar=metavar)


def _output(summary: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=summary, rich_help_panel="Output", metavar=metavar)


TextFieldOption = Annotated[
    list[str] | None, _input("The column with the text. Repeat it to join several.", metavar="NAME")
]
IdFieldOption = Annotated[str | None, _input("The column with the ids.", metavar="NAME")]
LinesOption = Annotated[bool, _input("Take each line of a text file as a document.", "--lines")]
InputFormatOption = Annotated[
    str | None,
    _input("csv, jsonl, text and so on, where the file's name does not say.", metavar="FORMAT"),
]
EncodingOption = Annotated[
    str | None, _input("Such as cp1251, in place of the one that is detected.", metavar="NAME")
]
NoHeaderOption = Annotated[
    bool, _input("The table has no header: its columns are 1, 2 and so on.", "--no-header")
]
SheetOption = Annotated[str | None, _input("The sheet of a workbook.", metavar="NAME")]
AdaptOption = Annotated[
    bool, typer.Option("--adapt", help="First learn from the texts, as `topicwalk learn` does.")
]
SeedOption = Annotated[int, typer.Option(metavar="N", help="For the sample that is learned from.")]
CountOption = Annotated[
    int | None, typer.Option(metavar="K", help="Topics to discover. By default, as many as it has.")
]
KeepOption = Annotated[
    list[str] | None,
    _output("Carry a column of the input through. Repeat it for more.", metavar="NAME"),
]


@app.command()
@with_options
def classify(
    context: typer.Context,
    options: Options,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE|FOLDER|URL|-",
            help="Tables, documents, dumps or archives of them. Standard input if there is none.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None, _input("A text to classify, in place of files.", metavar="TEXT")
    ] = None,
    text_field: TextFieldOption = None,
    id_field: IdFieldOption = None,
    lines: LinesOption = False,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    no_header: NoHeaderOption = False,
    output: Annotated[
        Path | None,
        _output(
            "A .jsonl, .csv, .tsv, .json, .parquet or .xlsx file.", "--output", "-o", metavar="FILE"
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        _output(
            "One of those formats, whatever the name or terminal.", "--format", metavar="FORMAT"
        ),
    ] = None,
    keep: KeepOption = None,
    resume: Annotated[bool, _output("Finish an interrupted run with -o.", "--resume")] = False,
    adapt: AdaptOption = False,
    seed: SeedOption = 0,
    workers: Annotated[
        int, typer.Option(min=1, max=256, metavar="N", help="Threads that read and classify.")
    ] = 1,
) -> None:
    """Say what texts are about.

    A terminal gets tables. A pipe gets JSON Lines: one row for each document, in order.
    """
    output = None if str(output) == "-" else output
    if resume and output is None:
        raise OptionsError("--resume finishes a file: name it with -o")
    asked = Invocation(options, output, output_format, resume, workers, adapt, seed)
    if text is None:
        from topicwalk_services.cli.classify_inputs import ReadOptions, sources_of

        asked.reading = ReadOptions(
            text_fields=tuple(text_field or ()),
            id_field=id_field,
            keep=tuple(keep or ()),
            lines=lines,
            format=cast(Any, input_format),
            encoding=encoding,
            sheet=sheet,
            no_header=no_header,
        )
        asked.sources = sources_of(inputs or [], output)
    elif inputs or text_field or id_field or keep or lines or no_header:
        raise OptionsError("--text takes the place of files and their options: give one of the two")
    else:
        asked.texts = text
    if output and output.is_file() and _is_same(output, context.params.get("topics")):
        raise OptionsError(f"{output} is the topics file: write the results to another file")
    if output and output.is_file() and _is_same(output, options.model):
        raise OptionsError(f"{output} is the model: write the results to another file")
    _run(asked)


def _is_same(path: Path, other: str | None) -> bool:
    return other is not None and os.path.exists(other) and path.samefile(other)


def _run(asked: Invocation) -> None:
    from topicwalk_services.cli.classify_run import run

    try:
        state = run(asked)
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    if state.all_failed:
        raise typer.Exit(1)
