"""`topicwalk models`: the learned topic models of this machine."""

import sys
from typing import Annotated

import msgspec
import typer

from topicwalk.errors import InputError, OptionsError
from topicwalk.home import is_model_name
from topicwalk.model_files import TOPIC_MODELS
from topicwalk.topics.learned import LearnedModel
from topicwalk_services.cli.common import JsonOption, console, printable, say
from topicwalk_services.cli.tables import plain_table

app = typer.Typer(help="List, copy and remove learned topic models.", no_args_is_help=True)


@app.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """List the models in the home folder."""
    rows = []
    for name in TOPIC_MODELS.names():
        try:
            rows.append({"name": name} | LearnedModel.load(name).summary())
        except InputError as error:
            say(str(error))
    if as_json or not sys.stdout.isatty():
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(rows))
        return
    table = plain_table("Model", "Pack", "Topics", "Examples", "Texts")
    for row in rows:
        counts = (f"{count:,}" for count in (len(row["topics"]), row["examples"], row["texts"]))
        table.add_row(row["name"], printable(row["pack"]), *counts)
    console().print(table if rows else "There is none yet: 'topicwalk learn' makes one.")


@app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="NAME|FILE")],
    target: Annotated[str, typer.Argument(metavar="NAME|FILE")],
    replace: Annotated[bool, typer.Option("--replace", help="Write over another model.")] = False,
) -> None:
    """Copy a model to a file, for another machine, or from one. A file has a dot or a slash."""
    if TOPIC_MODELS.locate(target).exists() and not replace:
        raise OptionsError(f"{target} exists: choose another name, or add --replace")
    say(f"the model is in {LearnedModel.load(source).save(target)}")


@app.command()
def remove(name: str) -> None:
    """Remove a model from the home folder."""
    if not is_model_name(name):
        raise OptionsError(f"{name!r} is no model's name: 'topicwalk models list' shows them")
    TOPIC_MODELS.existing(name).unlink()
