"""`topicwalk jobs models`: your learned models on a gateway."""

from typing import Annotated

import msgspec
import typer

from topicwalk.client import DEFAULT_URL, Client
from topicwalk_services.cli.common import JsonOption, console, printable, say

app = typer.Typer(help="List, upload, download and delete learned models.", no_args_is_help=True)

UrlOption = Annotated[
    str, typer.Option("--url", metavar="URL", envvar="TOPICWALK_URL", help="The gateway.")
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The model on the gateway.")]
_FIGURES = ("examples", "texts", "words")


@app.command("list")
def list_models(as_json: JsonOption = False, url: UrlOption = DEFAULT_URL) -> None:
    """List your models."""
    models = Client(url).models()
    if as_json or not console().is_terminal:
        for model in models:
            print(msgspec.json.encode(model).decode())
        return
    from rich.table import Column, Table

    figures = (Column(name, justify="right") for name in ("topics", *_FIGURES))
    table = Table("name", "pack", *figures, box=None, header_style="bold", pad_edge=False)
    for model in models:
        counts = len(model["topics"]), *(model[name] for name in _FIGURES)
        table.add_row(model["name"], printable(model["pack"]), *(f"{n:,}" for n in counts))
    console().print(table)


@app.command()
def upload(
    model: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="A model that `topicwalk learn` made here.")
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Its name on the gateway.")
    ] = None,
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Copy a model to the gateway. It replaces one of the same name."""
    say(f"uploaded {Client(url).upload_model(model, name)['name']}")


@app.command()
def download(
    name: NameArgument,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="NAME|FILE", help="Where to keep it here.")
    ],
    url: UrlOption = DEFAULT_URL,
) -> None:
    """Copy a model from the gateway."""
    say(f"saved {Client(url).download_model(name, output)}")


@app.command()
def delete(name: NameArgument, url: UrlOption = DEFAULT_URL) -> None:
    """Remove a model. Jobs that use it go on."""
    Client(url).delete_model(name)
    say(f"deleted {name}")
