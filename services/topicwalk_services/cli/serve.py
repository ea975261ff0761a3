"""`topicwalk serve`, and the options that it shares with `worker`."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topicwalk_services.cli.common import console

if TYPE_CHECKING:
    from topicwalk_services.settings import Settings

app = typer.Typer()

BrokerOption = Annotated[
    str | None, typer.Option(metavar="URL", help="Redis, such as redis://127.0.0.1:6379/0.")
]
StoreOption = Annotated[
    str | None,
    typer.Option(
        metavar="FOLDER|URL",
        help="Where jobs are kept: a folder or s3://BUCKET/PREFIX.",
        show_default="TOPICWALK_HOME/store",
    ),
]


def start(**flags: Any) -> "Settings":
    from topicwalk_services.logs import start_logging
    from topicwalk_services.settings import load_settings

    settings = load_settings(**flags)
    if settings.broker:
        os.environ["TOPICWALK_BROKER"] = settings.broker  # The SPARQL back end caches there.
    start_logging(settings.log_level)
    return settings


@app.command()
def serve(
    host: Annotated[
        str | None,
        typer.Option(
            metavar="H", help="Beyond loopback needs TOPICWALK_API_KEYS.", show_default="127.0.0.1"
        ),
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="P", help="0 picks one.", show_default="8080")
    ] = None,
    broker: BrokerOption = None,
    store: StoreOption = None,
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", help="Without a broker: processes.", show_default="cores"),
    ] = None,
) -> None:
    """Run the HTTP gateway and the web page. Without a broker, it also does the work of jobs.

    Each option can also be set as a variable, such as TOPICWALK_PORT.
    """
    import asyncio

    from topicwalk_services.gateway import app as gateway
    from topicwalk_services.logs import log

    settings = start(host=host, port=port, broker=broker, store=store, concurrency=concurrency)

    def announce(url: str) -> None:
        if console(stderr=True).is_terminal:
            console(stderr=True).print(f"topicwalk is at {url} (Ctrl-C stops it)")
        else:
            log("gateway started", url=url, broker="redis" if settings.broker else "local")

    asyncio.run(gateway.serve(settings, announce))
