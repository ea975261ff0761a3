"""Reading topics files. A request can upload one, but it can name no path."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from topicwalk.errors import TopicError
from topicwalk.options import STARTER
from topicwalk.results import PATH_SEPARATOR
from topicwalk.topics.sets import SETS

MAX_FILE_BYTES = 8 << 20
_HEAD_BYTES = 1 << 16
_RDF_ENDINGS = (".ttl", ".rdf", ".nt", ".nq", ".trig", ".jsonld", ".owl", ".xml", ".zip")
_NUMBERED = re.compile(r"(\d+) - (.+)")
_YAML_ENDINGS = (".yaml", ".yml")
_YAML_START = re.compile(r"\A(?:\s*#.*\n)*\s*(?:---|- |(?:topics|version):)", re.IGNORECASE)


def topics_option(value: Any, pack: str | Path = STARTER) -> Any:
    """The value for `Options.topics`: the name of a set stays, and a path becomes its contents.

    `pack` chooses the language of a thesaurus.
    """
    if isinstance(value, str) and value.lower() in SETS:
        return value.lower()
    if isinstance(value, str | os.PathLike):
        return read_topics_file(Path(value), pack)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, dict) else value


def read_topics_file(path: Path, pack: str | Path, most_rdf_bytes: int = 1 << 30) -> Any:
    from topicwalk.files.compression import inner_name, open_compressed
    from topicwalk.files.encoding import decode
    from topicwalk.topics.sheets import WORKBOOKS, text_sheet, workbook_sheet
    from topicwalk.topics.thesauri import read_thesaurus

    if not os.path.exists(path) or path.is_dir():
        raise TopicError(
            f"{str(path)!r} is neither a file nor one of the sets {', '.join(SETS)}. "
            "To name topics one by one, use --topic, or a list in Python"
        )
    ending = Path(inner_name(path.name)).suffix.lower()
    if ending in WORKBOOKS:
        return workbook_sheet(path)
    with open_compressed(path) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if path.is_file() and (
        concepts := read_thesaurus(path, data[:_HEAD_BYTES], pack, most_rdf_bytes)
    ):
        return concepts
    if len(data) > MAX_FILE_BYTES:
        raise TopicError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB")
    if ending in _RDF_ENDINGS:
        raise TopicError(f"{path} holds no SKOS: it starts like none of the syntaxes of RDF")
    text = "\n".join(decode(data).splitlines())
    if ending == ".json":
        content = _parse_json(text, path)
    elif ending in _YAML_ENDINGS or _YAML_START.match(text):
        content = _parse_yaml(text, path)
    elif (content := text_sheet(text, path)) is None:
        content = _parse_lines(text)
    if not content:
        raise TopicError(f"{path} lists no topics")
    return content


def _parse_lines(text: str) -> list[Any]:
    """A name on each line. Google writes its taxonomies as "/Sports/Golf" or "7 - Toys > Dolls"."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    paths = [line[1:].split("/") for line in lines]
    if all(line[0] == "/" for line in lines) and any(p[:-1] in paths[:100] for p in paths[:100]):
        return list(map(PATH_SEPARATOR.join, paths))
    numbered = list(filter(None, map(_NUMBERED.fullmatch, lines)))
    if len(numbered) == len(lines) and PATH_SEPARATOR in text:
        return [{"id": match[1], "name": match[2]} for match in numbered]
    return list(lines)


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
