"""From one input to the plain files inside it, through compression and archives."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from topicwalk.documents.inputs import wanted
from topicwalk.errors import InputError, LimitError, MissingExtraError
from topicwalk.extras import require
from topicwalk.files import limits
from topicwalk.files.compression import compression_of, decompressor, inner_name, unpacked
from topicwalk.files.streams import (
    BLOCK_BYTES,
    buffered,
    damaged,
    head_of,
    random_access,
    stream_of,
)

_OFFICE_PARTS = {
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsx",
    "content.xml": "xlsx",
}


class File(NamedTuple):
    """`alone` says that no other file shares its archive. `format` is set if already certain.

    `stream` is an `InputError` for a member that has no content.
    """

    name: str
    stream: Any
    alone: bool = True
    format: str | None = None
    web_page: bool = False


Members = Generator[File, None, None]


def unpack(file: File, expansion: limits.Expansion, depth: int = 0) -> Members:
    """Each file can be read until the next one is asked for."""
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise LimitError(
            f"{file.name}: packed in more than the limit of {limits.MAX_ARCHIVE_DEPTH} layers; "
            "unpack it first"
        )
    if (kind := packing_of(head_of(file.stream))) is None:
        yield file
        return
    opener = {"zip": _zip, "7z": _seven_zip, "tar": _tar}.get(kind)
    with closing(opener(file) if opener else _compressed(file, kind)) as members:
        for member in members:
            if member.format or isinstance(member.stream, InputError):
                yield member
            else:
                stream = buffered(unpacked(member.stream, kind, expansion=expansion))
                yield from unpack(member._replace(stream=stream), expansion, depth + 1)


def packing_of(head: bytes) -> str | None:
    """The kind of compression or archive, if any."""
    if kind := compression_of(head):
        return kind
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head.startswith(b"7z\xbc\xaf\x27\x1c"):
        return "7z"
    return "tar" if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257] else None


def _member(archive: File, name: str, content: Any, alone: bool) -> File:
    return File(f"{archive.name}/{name.removeprefix('./')}", content, alone and archive.alone)


def _compressed(file: File, kind: str) -> Members:
    with decompressor(file.stream, kind) as content:
        yield file._replace(name=inner_name(file.name), stream=content)


def _zip(file: File) -> Members:
    import zipfile

    with random_access(file.stream) as data:
        with damaged("zip archive"):
            archive = zipfile.ZipFile(data)
        listed = set(archive.namelist())
        if listed & {"[Content_Types].xml", "mimetype"}:
            kind = next((kind for part, kind in _OFFICE_PARTS.items() if part in listed), None)
            if kind is None:
                raise InputError("this kind of document cannot be read; save it as PDF or DOCX")
            data.seek(0)
            yield file._replace(stream=data, format=kind)
            return
        names = set(_documents([name for name in listed if not name.endswith("/")]))
        entries = [entry for entry in archive.infolist() if entry.filename in names]
        for entry in sorted(entries, key=lambda entry: entry.filename):
            if entry.flag_bits & 1:
                raise InputError("the zip archive needs a password; unpack it first")
            with damaged("zip archive"):
                content = archive.open(entry)
            with content:
                yield _member(file, entry.filename, content, len(entries) == 1)


def _seven_zip(file: File) -> Members:
    try:
        libarchive = require("libarchive", "documents")
    except (AttributeError, OSError, TypeError) as error:  # How ctypes misses a C library.
        raise MissingExtraError(
            "7z needs the C library libarchive: unpack the file first, or install the library, as "
            "with `apt install libarchive-tools`, and give its path in LIBARCHIVE if need be"
        ) from error
    with random_access(file.stream) as data, _seven_zip_faults():
        with libarchive.stream_reader(data, "7zip", block_size=BLOCK_BYTES) as archive:
            names = set(_documents([entry.pathname for entry in archive if not entry.isdir]))
        data.seek(0)
        with libarchive.stream_reader(data, "7zip", block_size=BLOCK_BYTES) as archive:
            for entry in archive:
                if entry.pathname in names:
                    content = _link(entry.linkpath) if entry.issym else stream_of(_unpacking(entry))
                    yield _member(file, entry.pathname, content, len(names) == 1)


def _unpacking(entry: Any) -> Iterator[bytes]:
    with _seven_zip_faults():
        yield from entry.get_blocks(BLOCK_BYTES)


@contextmanager
def _seven_zip_faults() -> Iterator[None]:
    with damaged("7z archive"):
        try:
            yield
        except Exception as error:
            if re.search("encrypted|crypto", getattr(error, "msg", None) or "", re.IGNORECASE):
                raise InputError("the 7z archive needs a password; unpack it first") from None
            raise


def _tar(file: File) -> Members:
    import tarfile

    class Entry(tarfile.TarInfo):
        @classmethod
        def frombuf(cls, buffer: Any, *rest: Any) -> Any:
            """tarfile would take a header that is cut off or damaged for the archive's end."""
            try:
                return super().frombuf(buffer, *rest)
            except tarfile.HeaderError as error:
                raise (error if buffer == bytes(512) else OSError(error)) from None

    with (
        damaged("tar archive"),
        tarfile.open(fileobj=file.stream, mode="r|", tarinfo=Entry) as archive,
    ):
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            if (entry.isfile() or entry.islnk() or entry.issym()) and wanted([entry.name]):
                content = archive.extractfile(entry) if entry.isfile() else _link(entry.linkname)
                yield _member(file, entry.name, content, alone=False)
    while file.stream.read(BLOCK_BYTES):  # A compressed file's checksum comes last.
        pass


def _link(target: str) -> InputError:
    return InputError(f"this is a link to {target}, which is not followed inside an archive")


def _documents(names: list[str]) -> list[str]:
    if not (chosen := wanted(names)):
        raise InputError("the archive holds no files")
    return chosen
