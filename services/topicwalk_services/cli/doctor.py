"""topicwalk doctor"""

import sys
from typing import Annotated

import msgspec
import typer

from topicwalk.options import STARTER
from topicwalk_services.cli.common import JsonOption, PackOption, console, printable
from topicwalk_services.settings import load_settings

app = typer.Typer()

_COLOURS = {"ok": "green", "off": "dim", "failed": "bold red"}


@app.command()
def doctor(
    pack: PackOption = STARTER,
    broker: Annotated[str | None, typer.Option(metavar="URL", help="The Redis to check.")] = None,
    store: Annotated[
        str | None, typer.Option(metavar="FOLDER|URL", help="The store to check.")
    ] = None,
    worker: Annotated[
        bool, typer.Option("--worker", help="Check only that a worker on this host is alive.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the pack, broker, store and outside services. Exits with 1 if anything needs fixing."""
    from topicwalk_services import checks

    settings = load_settings(broker=broker, store=store)
    findings = []
    for finding in checks.check_worker(settings) if worker else checks.check_all(settings, pack):
        findings.append(finding)
        if not as_json:
            console().print(f"{finding.status:<8}", style=_COLOURS[finding.status], end="")
            console().print(f"{finding.name:<11}{printable(finding.detail)}", soft_wrap=True)
    healthy = all(finding.status != "failed" for finding in findings)
    if as_json:
        print(msgspec.json.encode({"ok": healthy, "checks": findings}).decode())
    sys.exit(0 if healthy else 1)
