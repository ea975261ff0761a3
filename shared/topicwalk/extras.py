"""Late imports of optional dependencies."""

from importlib import import_module
from types import ModuleType

from topicwalk.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}: install topicwalk with its extra '{extra}' or 'all'"
        ) from error
