"""Suggesting categories and entity types for Wikipedia articles."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topicwalk.articles.categories.paths import LinkFeatures
    from topicwalk.articles.categories.suggester import Suggester
    from topicwalk.articles.pages import Page
    from topicwalk.articles.reading import read_pages
    from topicwalk.articles.types.model import TypeModel

__all__ = ["LinkFeatures", "Page", "Suggester", "TypeModel", "read_pages"]

_MODULES = {
    "LinkFeatures": "categories.paths",
    "Page": "pages",
    "Suggester": "categories.suggester",
    "TypeModel": "types.model",
    "read_pages": "reading",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a gateway can name our options without loading Numba."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
