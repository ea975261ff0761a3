"""Reading topics files. Only the command line and Python do: a request can name no path."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from topicwalk.errors import TopicError
from topicwalk.options import STARTER
from topicwalk.topics.sets import SETS

MAX_FILE_BYTES = 8 << 20
_YAML_ENDINGS = (".yaml", ".yml")
_YAML_START = re.compile(r"\A(?:\s*#.*\n)*\s*(?:---|- |(?:topics|version):)", re.IGNORECASE)


def topics_option(value: Any, pack: str | Path = STARTER) -> Any:
    """The value for `Options.topics`: the name of a set stays, and a path becomes its contents."""
    if isinstance(value, str) and value.lower() in SETS:
        return value.lower()
    if isinstance(value, str | os.PathLike):
        return _read(Path(value))
    return list(value) if isinstance(value, Iterable) and not isinstance(value, dict) else value


def _read(path: Path) -> Any:
    from topicwalk.files.encoding import decode

    if not os.path.exists(path) or path.is_dir():
        raise TopicError(
            f"{str(path)!r} is neither a file nor one of the sets {', '.join(SETS)}. "
            "To name topics one by one, use --topic, or a list in Python"
        )
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise TopicError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB")
    text = "\n".join(decode(data).splitlines())
    if path.suffix.lower() == ".json":
        content = _parse_json(text, path)
    elif path.suffix.lower() in _YAML_ENDINGS or _YAML_START.match(text):
        content = _parse_yaml(text, path)
    else:
        lines = (line.strip() for line in text.splitlines())
        content = [line for line in lines if line and not line.startswith("#")]
    if not content:
        raise TopicError(f"{path} lists no topics")
    return content


def _parse_json(text: str, path: Path) -> Any:
    try:
        return msgspec.json.decode(text, type=list | dict)
    except (msgspec.DecodeError, RecursionError) as error:
        raise TopicError(f"{path} is not a JSON list or object: {error}") from error


def _parse_yaml(text: str, path: Path) -> Any:
    import yaml

    class Loader(yaml.BaseLoader):
        """Every value stays text, so topics may be called No or 1984."""

        def compose_node(self, parent: Any, index: Any) -> Any:
            if self.check_event(yaml.AliasEvent):
                raise TopicError(f"{path}: a topics file may not use YAML aliases")
            return super().compose_node(parent, index)

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            mapping = super().construct_mapping(node, deep)
            if len(mapping) < len(node.value):
                raise TopicError(f"{path}, after line {node.start_mark.line}: a key comes twice")
            return mapping

    try:
        content = yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise TopicError(f"{path} is not valid YAML: {error}") from error
    except RecursionError as error:
        raise TopicError(f"{path} is nested too deeply") from error
    if isinstance(content, str):
        raise TopicError(f"{path}: start each topic with '- ', or give the file the ending .txt")
    return content
