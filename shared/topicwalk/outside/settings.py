"""The settings of outside services. They come only from TOPICWALK_* variables, never a request."""

import os
from typing import Annotated, ClassVar, Self
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Meta

from topicwalk.errors import OptionsError

Seconds = Annotated[float, Meta(ge=0, le=10**8)]
Timeout = Annotated[float, Meta(gt=0, le=86_400)]
Connections = Annotated[int, Meta(ge=1, le=256)]


class Service(msgspec.Struct, frozen=True):
    """The field `timeout` of Spotlight is TOPICWALK_SPOTLIGHT_TIMEOUT, and so on."""

    title: ClassVar[str]
    example: ClassVar[str]
    schemes: ClassVar[tuple[str, ...]] = ("http", "https")

    url: str
    timeout: Timeout = 60
    retry_seconds: Seconds = 15

    @classmethod
    def variable(cls, field: str = "url") -> str:
        return f"TOPICWALK_{cls.title}_{field}".upper()

    @classmethod
    def is_configured(cls) -> bool:
        return bool(os.environ.get(cls.variable()))

    @classmethod
    def from_environment(cls) -> Self:
        """Errors never repeat a value, which may be a secret."""
        values = {}
        for field in msgspec.structs.fields(cls):
            if text := os.environ.get(cls.variable(field.name)):
                try:
                    values[field.name] = msgspec.convert(text, field.type, strict=False)
                except msgspec.ValidationError as error:
                    raise OptionsError(f"{cls.variable(field.name)}: {error}") from None
        values["url"] = values.get("url", "").strip()
        if not cls._is_address(values["url"]):
            raise OptionsError(
                f"set {cls.variable()} to the address of {cls.title}, such as {cls.example}"
            )
        return cls(**values)

    @classmethod
    def _is_address(cls, url: str) -> bool:
        try:
            parts = urlsplit(url)
            return parts.scheme in cls.schemes and bool(parts.hostname) and parts.port != 0
        except ValueError:
            return False

    @property
    def address(self) -> str:
        """The URL without a user and password."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()

    @property
    def credentials(self) -> tuple[str, str] | None:
        parts = urlsplit(self.url)
        return (unquote(parts.username), unquote(parts.password or "")) if parts.username else None

    def __repr__(self) -> str:
        return f"{self.title} at {self.address}"


class SpotlightSettings(Service, frozen=True):
    title = "Spotlight"
    example = "http://127.0.0.1:2222/rest"

    confidence: Annotated[float, Meta(ge=0, le=1)] = 0.5
    support: Annotated[int, Meta(ge=0)] = 0
    connections: Connections = 4


class SparqlSettings(Service, frozen=True):
    title = "SPARQL"
    example = "https://dbpedia.org/sparql"

    connections: Connections = 4
    graph: str = ""
    resources: Annotated[str, Meta(pattern=r'^$|^\w+:[^\x00-\x20<>"{}|^`\\]+\Z')] = ""
    cache: Annotated[str, Meta(pattern="^$|^rediss?://")] = ""
    cache_seconds: Seconds = 86_400


class Neo4jSettings(Service, frozen=True):
    title = "Neo4j"
    example = "bolt://127.0.0.1:7687"
    schemes = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")

    timeout: Timeout = 600
    user: str = "neo4j"
    password: str = ""
    database: str = ""
    refresh_seconds: Seconds = 5
