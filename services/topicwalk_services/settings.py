"""The settings of a gateway or worker: TOPICWALK_* variables, overridden by flags."""

import os
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from topicwalk.errors import OptionsError
from topicwalk.home import home
from topicwalk.options import STARTER, AnnotatorName, ExtractorName, VectorizerName

MIN_KEY_LENGTH = 16


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    """docs/jobs.md says what each one does."""

    model_config = SettingsConfigDict(env_prefix="TOPICWALK_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8080, ge=0, le=65535)
    broker: str | None = Field(None, repr=False)
    store: str = Field(default_factory=lambda: str(home() / "store"))
    concurrency: int = Field(default_factory=_cores, ge=1, le=1024)
    api_keys: Annotated[list[str], NoDecode] = Field([], repr=False)
    pack: str = STARTER
    annotator: AnnotatorName = "pack"
    extractor: ExtractorName = "pack"
    vectorizer: VectorizerName = "pack"
    input_root: str | None = None
    retention_days: float | None = Field(None, gt=0)
    max_upload_bytes: int = Field(100 << 30, ge=1)
    max_request_bytes: int = Field(64 << 20, ge=1)
    max_waiting_jobs: int = Field(100, ge=1)
    max_models: int = Field(100, ge=1)
    max_model_bytes: int = Field(64 << 20, ge=1)
    chunk_documents: int = Field(20_000, ge=1)
    part_bytes: int = Field(4 << 20, ge=1 << 10, le=64 << 20)
    lost_after: float = Field(10.0, ge=1, le=3600)
    hung_after: float = Field(300.0, ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def beat(self) -> float:
        """Seconds between two signs of life."""
        return self.lost_after / 10

    @field_validator("broker")
    @classmethod
    def _check_broker(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("redis://", "rediss://")):
            raise ValueError("give a Redis address, such as redis://127.0.0.1:6379/0")
        return url

    @field_validator("store", "input_root")
    @classmethod
    def _check_place(cls, place: str | None) -> str | None:
        if place is None or place.startswith("s3://"):
            return place
        if "://" in place or not place:
            raise ValueError("give a folder or s3://BUCKET/PREFIX")
        return os.path.realpath(os.path.expanduser(place))

    @field_validator("api_keys", mode="before")
    @classmethod
    def _split_keys(cls, value: str | list[str]) -> list[str]:
        keys = [key.strip() for key in value.split(",")] if isinstance(value, str) else value
        if not all(len(key) >= MIN_KEY_LENGTH and key.isascii() for key in keys):
            raise ValueError(
                f"each key needs {MIN_KEY_LENGTH} or more ASCII characters; "
                "`openssl rand -hex 24` makes one"
            )
        return keys

    @field_validator("log_level", mode="before")
    @classmethod
    def _lower(cls, level: str) -> str:
        return level.lower()


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given. Errors never repeat a value, which may be a secret."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        origin = f"TOPICWALK_{name.upper()}" if flags.get(name) is None else f"--{name}"
        raise OptionsError(f"{origin}: {first['msg'].removeprefix('Value error, ')}") from None
