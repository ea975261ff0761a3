"""What the commands share: consoles, progress bars and the options of a classification."""

import functools
import inspect
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topicwalk.options import STARTER, AnnotatorName, ExtractorName, Method, Options, VectorizerName

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Command = Callable[..., None]

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_TOPICS = "Topics"
_BACK_ENDS = "Back ends"

PackOption = Annotated[
    str, typer.Option(metavar="NAME", envvar="TOPICWALK_PACK", help="The pack to use.")
]
LanguageOption = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="The language of all texts. By default, each one's is told."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def printable(text: str) -> str:
    """Users' text on one line, with nothing left in it that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


@functools.cache
def console(stderr: bool = False) -> "Console":
    """Results go to standard output and messages to standard error. Strings are never markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(message: str) -> None:
    """Print a message. It goes above any progress bar, which replaces `sys.stderr` meanwhile."""
    print(printable(message), file=sys.stderr)


def progress() -> "Progress":
    """Bars on standard error, if that is a terminal."""
    from rich import progress as bars

    return bars.Progress(
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=console(stderr=True),
        disable=not console(stderr=True).is_terminal,
        redirect_stdout=False,
        transient=True,
    )


def _option(summary: str, panel: str = _TOPICS, metavar: str | None = None) -> Any:
    return typer.Option(help=summary, rich_help_panel=panel, metavar=metavar)


def _back_end(summary: str, variable: str) -> Any:
    return typer.Option(help=summary, rich_help_panel=_BACK_ENDS, envvar=variable)


def _classification(
    pack: PackOption = STARTER,
    topics: Annotated[
        str | None,
        _option(
            "default, thesis, wiki, iptc, iab, or a topics file or taxonomy.", metavar="SET|FILE"
        ),
    ] = None,
    topic: Annotated[
        list[str] | None, _option("A topic of your own. Repeat it for more.", metavar="NAME")
    ] = None,
    model: Annotated[
        str | None, _option("A learned model, in place of topics.", metavar="NAME|FILE")
    ] = None,
    depth: Annotated[
        int | None, _option("Cut a tree of topics below level N; 0 keeps it whole.", metavar="N")
    ] = None,
    language: LanguageOption = None,
    method: Annotated[Method, _option("paths counts shortest paths, as published.")] = "weighted",
    levels: Annotated[
        int, _option("With paths: credit the last T categories of a path.", metavar="T")
    ] = 1,
    top: Annotated[int, _option("Topics to give for a text; 0 gives all.", metavar="K")] = 3,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show what carried each topic.", rich_help_panel=_TOPICS),
    ] = False,
    entities: Annotated[
        bool,
        typer.Option(
            "--entities", help="Give the phrases that link to articles.", rich_help_panel=_TOPICS
        ),
    ] = False,
    min_relevance: Annotated[
        float, _option("Drop topics less relevant than this (0 to 1).", metavar="R")
    ] = 0.0,
    categories: Annotated[
        int, _option("Also give a text's K most telling categories.", metavar="K")
    ] = 0,
    annotator: Annotated[
        AnnotatorName, _back_end("What links phrases to articles.", "TOPICWALK_ANNOTATOR")
    ] = "pack",
    extractor: Annotated[
        ExtractorName, _back_end("What looks up their categories.", "TOPICWALK_EXTRACTOR")
    ] = "pack",
    vectorizer: Annotated[
        VectorizerName, _back_end("What holds the category graph.", "TOPICWALK_VECTORIZER")
    ] = "pack",
) -> None:
    """Only the signature matters: it declares the options to typer."""


def with_options(command: Command) -> Command:
    """Replace the command's parameter `options` by one command-line option for each field."""

    def options(**chosen: Any) -> Options:
        from topicwalk.topics.files import topics_option

        topics = topics_option(chosen["topics"], chosen["pack"])
        chosen.update(topics=topics, topic=chosen["topic"] or [])
        return Options(**chosen)

    return expanded(command, "options", _classification, options)


def expanded(
    command: Command, name: str, declared: Callable[..., object], make: Callable[..., object]
) -> Command:
    """Give the command the parameters of `declared`, in place of the one that they `make`."""
    shared = inspect.signature(declared).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        made = make(**{each: values.pop(each) for each in shared})
        command(**values, **{name: made})

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper
