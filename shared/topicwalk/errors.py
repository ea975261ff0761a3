"""The errors that users see. Each message names the cause and, where there is one, the remedy."""

from collections.abc import Iterable


class TopicwalkError(Exception):
    """The base of every error that topicwalk raises on purpose."""


class InputError(TopicwalkError):
    """A file or document cannot be read."""


class ChoiceError(InputError):
    """A file can be read once the user gives `option` one of the `choices`."""

    def __init__(self, message: str, option: str = "", choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, list(choices)


class OptionsError(TopicwalkError, ValueError):
    """An option has a value that cannot be used."""


class TopicError(OptionsError):
    """A topic cannot be resolved, or a topics file is malformed."""


class LimitError(TopicwalkError):
    """Input is past a stated limit."""


class PackError(TopicwalkError):
    """A pack is missing or damaged, or cannot be built."""


class ServiceError(TopicwalkError):
    """An outside service or the store failed. The same call may succeed later."""


class MissingExtraError(TopicwalkError):
    """A feature needs an optional dependency that is not installed."""
