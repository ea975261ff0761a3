"""Logs as JSON lines on standard error."""

import logging
import traceback
from datetime import UTC, datetime

import msgspec

_LOGGER = logging.getLogger("topicwalk")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "pid": record.process,
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's message may quote a document, so only its type and place are logged.
            frames = traceback.extract_tb(record.exc_info[2])
            line["exception"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return msgspec.json.encode(line).decode()


def start_logging(level: str) -> None:
    """Other libraries stay at `warning`, since below it they log whole requests and messages."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _LOGGER.setLevel(level.upper())


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    _LOGGER.log(level, event, extra={"fields": fields})


def log_exception(event: str, **fields: object) -> None:
    _LOGGER.exception(event, extra={"fields": fields})
