"""`topicwalk worker`"""

from typing import Annotated, Literal

import typer

from topicwalk.errors import OptionsError
from topicwalk_services.cli.serve import BrokerOption, StoreOption, start

app = typer.Typer()


@app.command()
def worker(
    stage: Annotated[
        Literal["annotator", "extractor", "vectorizer", "all"],
        typer.Argument(help="The stage to work on."),
    ],
    broker: BrokerOption = None,
    store: StoreOption = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="Processes.", show_default="cores")
    ] = None,
) -> None:
    """Run a Celery worker. Give it the gateway's broker and store; it fetches packs by itself.

    Each option can also be set as a variable, such as TOPICWALK_BROKER.
    """
    settings = start(broker=broker, store=store, concurrency=concurrency)
    if settings.broker is None:
        raise OptionsError(
            "a worker needs --broker or TOPICWALK_BROKER; `topicwalk serve` alone needs no worker"
        )
    from topicwalk_services.jobs.messages import QUEUES
    from topicwalk_services.workers.celery_worker import run_worker

    raise typer.Exit(
        run_worker(settings.broker, settings, [*QUEUES] if stage == "all" else [stage])
    )
