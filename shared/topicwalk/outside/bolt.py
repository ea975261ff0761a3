"""Sessions with Neo4j, whose faults come out as ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from topicwalk.extras import require
from topicwalk.outside.calls import Fault, connection_fault
from topicwalk.outside.settings import Neo4jSettings

if TYPE_CHECKING:
    from neo4j import Session

# A node with this label exists while `pack export` loads, so that no one reads half a graph.
LOADING = "TopicwalkLoading"

_CONNECT_SECONDS = 10


@contextmanager
def session(settings: Neo4jSettings, write: bool = False) -> Iterator["Session"]:
    """Each has a connection of its own: they are rare, and none then outlives a fork or restart."""
    neo4j = require("neo4j", "neo4j")
    faults = neo4j.exceptions
    login = (settings.user, settings.password) if settings.password else settings.credentials
    try:
        with (
            neo4j.GraphDatabase.driver(
                settings.address,
                auth=login,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=min(settings.timeout, 2 * _CONNECT_SECONDS),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            ) as driver,
            driver.session(
                database=settings.database or None,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            ) as opened,
        ):
            yield opened
    except faults.AuthError as error:
        names = f"{settings.variable('user')} and {settings.variable('password')}"
        raise Fault(f"refuses the login: check {names}", lasting=True) from error
    except faults.Neo4jError as error:
        raise Fault(f"reports: {error.message}", lasting=not error.is_retryable()) from error
    except faults.DriverError as error:
        raise connection_fault(settings, error) from error
