"""Says what any text is about, in Wikipedia's topics or your own, and shows why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topicwalk.errors import TopicwalkError

if TYPE_CHECKING:
    from topicwalk.classifier import Classifier
    from topicwalk.client import Client
    from topicwalk.results import Result

__version__ = "0.2.0.dev0"
__all__ = ["Classifier", "Client", "Result", "TopicwalkError"]

_MODULES = {"Classifier": "classifier", "Client": "client", "Result": "results"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a program pays only for what it calls."""
    if name not in _MODULES:
        raise AttributeError(f"module 'topicwalk' has no attribute {name!r}")
    return getattr(import_module(f"topicwalk.{_MODULES[name]}"), name)
