"""Discovered topics, and the topics file that they become."""

import re
import zlib
from pathlib import Path
from typing import Any

import msgspec
import yaml

from topicwalk.errors import OptionsError
from topicwalk.files.drafts import write_whole
from topicwalk.topics.definitions import FORMAT

_HEAD = """\
# Found in {texts:,} texts. To use them: topicwalk classify FILE --topics THIS_FILE
# Rename or delete any topic. To merge two, move the words and examples of one to the other.
"""
_SEAL = "# While this file is as it was written ({:08x}), `discover` may replace it.\n"
_ENDINGS = (".yaml", ".yml")


class Discovered(msgspec.Struct):
    """`documents` have it as their first topic. Past the sample, that is an estimate."""

    name: str
    documents: int
    share: float
    words: list[str]
    keywords: list[str]
    examples: list[str]

    def entry(self) -> dict[str, Any]:
        said = {"description": ", ".join(self.words), "keywords": self.keywords}
        said |= {"examples": self.examples}
        return {"name": self.name} | {key: value for key, value in said.items() if value}


class Discovery(msgspec.Struct):
    """The largest topic comes first. The topics were found in `sampled` of the `texts`."""

    topics: list[Discovered]
    texts: int
    sampled: int

    def content(self) -> dict[str, Any]:
        """For the option `topics`."""
        return {"version": FORMAT, "topics": [topic.entry() for topic in self.topics]}

    def to_yaml(self) -> bytes:
        parts = [_HEAD.format(texts=self.texts), f"version: {FORMAT}\ntopics:\n"]
        for topic in self.topics:
            parts.append(f"\n# {topic.documents:,} texts, {topic.share:.1%}\n")
            parts.append(yaml.dump([topic.entry()], Dumper=_Dumper, **_STYLE))
        body = "".join([*parts, "\n"]).encode()
        return body + _SEAL.format(zlib.crc32(body)).encode()

    def save(self, path: str | Path) -> Path:
        check_replaceable(path := Path(path))
        write_whole(path, [self.to_yaml()])
        return path


class _Dumper(yaml.SafeDumper):
    """The keywords share a line, and each example has its own."""

    def represent_dict(self, data: Any) -> Any:
        node = super().represent_dict(data)
        for key, value in node.value:
            if key.value == "keywords":
                value.flow_style = True
        return node


_Dumper.add_representer(dict, _Dumper.represent_dict)
_STYLE: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 1 << 20}


def check_replaceable(path: Path) -> None:
    """A topics file is there to be edited, and those edits exist nowhere else."""
    if path.suffix.lower() not in _ENDINGS:
        raise OptionsError(f"{path}: the name of a file of discovered topics must end in .yaml")
    if path.is_dir():
        raise OptionsError(f"{path} is a folder: give another name")
    if path.is_file() and (content := path.read_bytes()):
        body = re.sub(rb"#[^\n]*\n\Z", b"", content)
        if content != body + _SEAL.format(zlib.crc32(body)).encode():
            raise OptionsError(
                f"{path} was edited or written by hand: give another name, or remove it first"
            )
