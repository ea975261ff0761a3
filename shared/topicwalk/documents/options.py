"""How to read an input."""

from dataclasses import dataclass
from typing import Literal, get_args

from topicwalk.errors import OptionsError

Format = Literal[
    "jsonl",
    "json",
    "csv",
    "tsv",
    "parquet",
    "xlsx",
    "xml",
    "wikiextractor",
    "warc",
    "mbox",
    "eml",
    "text",
    "markdown",
    "html",
    "pdf",
    "docx",
]


@dataclass(frozen=True)
class ReadOptions:
    """Plain JSON values only. Names of columns match whatever their case or padding."""

    text_fields: tuple[str, ...] = ()
    id_field: str | None = None
    keep: tuple[str, ...] = ()
    lines: bool = False
    format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False

    def __post_init__(self) -> None:
        for name in ("text_fields", "keep"):
            value = getattr(self, name) or ()
            names = (value,) if isinstance(value, str) else tuple(dict.fromkeys(value))
            object.__setattr__(self, name, names)
        if self.format not in (None, *get_args(Format)):
            choices = ", ".join(get_args(Format))
            raise OptionsError(f"the input format must be one of {choices}, not {self.format!r}")
        try:
            b"text".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise OptionsError(
                f"no encoding is called {self.encoding!r}; use a name such as cp1251 or shift_jis"
            ) from None
