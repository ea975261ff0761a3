"""The entry point. It imports only the module of the command that was asked for."""

import io
import logging
import sys
from importlib import import_module

from topicwalk import TopicwalkError, __version__
from topicwalk_services.cli.tuning import tune

COMMANDS = {
    "classify": "Say what texts are about.",
    "learn": "Learn a topic model from your own texts, with labels or without.",
    "discover": "Find the topics of a corpus, and write them as a topics file.",
    "models": "List, copy and remove learned topic models.",
    "evaluate": "Score the topics against a labelled file.",
    "topics": "See what topic names resolve to, and search for categories.",
    "report": "Chart the topics of a corpus.",
    "pack": "Build, list, analyse and export packs.",
    "categories": "Suggest categories for Wikipedia articles from their links.",
    "types": "Learn and predict entity types from categories.",
    "serve": "Run the HTTP gateway and the web page.",
    "worker": "Run a Celery worker for one stage, or for all.",
    "jobs": "Submit, watch and fetch bulk jobs on a gateway.",
    "doctor": "Check the pack, broker, store and outside services.",
}


def usage() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    return (
        "Usage: topicwalk COMMAND [OPTIONS]\n\n"
        "Says what any text is about, in Wikipedia's topics or your own, and shows why.\n\n"
        f"Commands:\n{commands}\n\n"
        'Try: topicwalk classify --text "The court upheld the treaty." --explain\n'
        "Each command has a --help of its own."
    )


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("--help", "-h"):
        print(usage())
    elif name == "--version":
        print(f"topicwalk {__version__}")
    elif name in COMMANDS:
        _run(name, arguments)
    else:
        print(f"error: no command {name!r}\n\n{usage()}", file=sys.stderr)
        sys.exit(2)


def _run(name: str, arguments: list[str]) -> None:
    tune(name)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # On Windows it would be the local code page.
    import typer.main

    if sys.stderr.isatty():  # Says why the very first command takes a while.
        first_use = logging.getLogger("topicwalk.pack.starter")
        first_use.addHandler(logging.StreamHandler())
        first_use.setLevel(logging.INFO)
    app = import_module(f"topicwalk_services.cli.{name}").app
    app._add_completion = False
    try:
        typer.main.get_command(app)(
            arguments, prog_name=f"topicwalk {name}", help_option_names=["--help", "-h"]
        )
    except (TopicwalkError, OSError) as error:
        from topicwalk_services.cli.common import printable

        sys.exit("error: " + "\n".join(map(printable, str(error).splitlines())))
