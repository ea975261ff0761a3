"""Model files: a line that names the format, a checksum, and MessagePack. They hold no code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from topicwalk import batch
from topicwalk.errors import InputError, OptionsError
from topicwalk.files.drafts import write_whole
from topicwalk.home import home, is_model_name

T = TypeVar("T")


@dataclass(frozen=True)
class ModelFiles:
    """The models of one kind. `command` makes one, when it is followed by `-o NAME`."""

    kind: str
    ending: str
    command: str
    format: int

    @property
    def _magic(self) -> bytes:
        return f"topicwalk {self.kind} model ".encode()

    def names(self) -> list[str]:
        return sorted(path.stem for path in (home() / "models").glob(f"*{self.ending}"))

    def locate(self, model: str | Path) -> Path:
        """A string with no dot or slash names one in the home folder. Anything else is a path."""
        if isinstance(model, str) and is_model_name(model):
            return home() / "models" / f"{model}{self.ending}"
        return Path(model)

    def existing(self, model: str | Path) -> Path:
        path = self.locate(model)
        if path.is_file():
            return path
        if path == Path(model):
            raise InputError(f"there is no model file {model}")
        known = f"choose from {', '.join(self.names())}, or " if self.names() else ""
        raise OptionsError(
            f"no model named {model!r}: {known}make it with '{self.command} -o {model}'. "
            f"A file of that name is written ./{model}"
        )

    def check_replaceable(self, path: Path) -> None:
        """A slip such as `-o train.jsonl` must not cost the user a file."""
        if path.is_dir():
            raise OptionsError(f"{path} is a folder: name a file for the model")
        if path.exists():
            with path.open("rb") as file:
                if file.read(len(self._magic)) not in (self._magic, b""):
                    raise OptionsError(f"{path} exists and is not a model: choose another name")

    def checksum(self, path: Path) -> str:
        """The content's SHA-256, as the file states it."""
        with path.open("rb") as file:
            return self._parts(file.read(200), str(path))[0]

    def encode(self, content: object) -> bytes:
        data = batch.dumps(content)
        digest = hashlib.sha256(data).hexdigest().encode()
        return b"%b%d\n%b\n%b" % (self._magic, self.format, digest, data)

    def decode(self, content: bytes, kind: type[T], name: str) -> T:
        stated, data = self._parts(content, name)
        try:
            if hashlib.sha256(data).hexdigest() != stated:
                raise ValueError("its checksum is wrong")
            return batch.loads(data, kind)
        except (ValueError, TypeError) as error:
            raise InputError(f"{name} is cut off or damaged ({error}): copy it again") from error

    def write(self, path: Path, content: object) -> None:
        self.check_replaceable(path)
        write_whole(path, [self.encode(content)])

    def read(self, path: Path, kind: type[T]) -> T:
        self.checksum(path)  # Before a file of any size is read whole.
        return self.decode(path.read_bytes(), kind, str(path))

    def _parts(self, content: bytes, name: str) -> tuple[str, bytes]:
        heading, stated, data = [*content.split(b"\n", 2), b"", b""][:3]
        if not heading.startswith(self._magic):
            raise InputError(f"{name} is not a model: make one with '{self.command}'")
        if heading.strip() != self._magic + b"%d" % self.format:
            raise InputError(f"{name} comes from another version of topicwalk: upgrade this one")
        return stated.strip().decode("ascii", "replace"), data


TYPE_MODELS = ModelFiles("types", ".model", "topicwalk types train FILE", format=1)
TOPIC_MODELS = ModelFiles("topics", ".topics", "topicwalk learn FILE", format=1)
