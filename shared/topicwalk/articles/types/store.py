"""Model files: a line that names the format, a checksum, and MessagePack. They hold no code."""

import hashlib
from pathlib import Path
from typing import TypeVar

from topicwalk import batch
from topicwalk.errors import InputError, OptionsError
from topicwalk.files.drafts import write_whole
from topicwalk.home import home, is_name

T = TypeVar("T")

FORMAT = 1
_MAGIC = b"topicwalk types model "
_ENDING = ".model"


def list_models() -> list[str]:
    return sorted(path.stem for path in (home() / "models").glob(f"*{_ENDING}"))


def is_model_name(text: str) -> bool:
    return is_name(text) and "." not in text


def locate(model: str | Path) -> Path:
    """A string with no dot or slash names a model in the home folder. Anything else is a path."""
    if isinstance(model, str) and is_model_name(model):
        return home() / "models" / f"{model}{_ENDING}"
    return Path(model)


def existing(model: str | Path) -> Path:
    path = locate(model)
    if path.is_file():
        return path
    if path == Path(model):
        raise InputError(f"there is no model file {model}")
    known = f"choose from {', '.join(list_models())}, or " if list_models() else ""
    raise OptionsError(
        f"no model named {model!r}: {known}make it with 'topicwalk types train FILE -o {model}'. "
        f"A file of that name is written ./{model}"
    )


def check_replaceable(path: Path) -> None:
    """A slip such as `-o train.jsonl` must not cost the user a file."""
    if path.is_dir():
        raise OptionsError(f"{path} is a folder: name a file for the model")
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(_MAGIC)) not in (_MAGIC, b""):
                raise OptionsError(f"{path} exists and is not a model: choose another name")


def checksum(path: Path) -> str:
    """The content's SHA-256, as the file states it."""
    with path.open("rb") as file:
        heading, stated = file.readline(100).strip(), file.readline(100).strip()
    if not heading.startswith(_MAGIC):
        raise InputError(f"{path} is not a model: make one with 'topicwalk types train'")
    if heading != _MAGIC + b"%d" % FORMAT:
        raise InputError(f"{path} comes from another version of topicwalk: train it again")
    return stated.decode("ascii", "replace")


def write(path: Path, content: object) -> None:
    check_replaceable(path)
    data = batch.dumps(content)
    header = b"%b%d\n%b\n" % (_MAGIC, FORMAT, hashlib.sha256(data).hexdigest().encode())
    write_whole(path, [header, data])


def read(path: Path, kind: type[T]) -> T:
    stated = checksum(path)
    data = path.read_bytes().split(b"\n", 2)[-1]
    try:
        if hashlib.sha256(data).hexdigest() != stated:
            raise ValueError("its checksum is wrong")
        return batch.loads(data, kind)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}): copy it again") from error
