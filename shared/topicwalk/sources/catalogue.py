"""Choosing the files of a wiki's newest finished dump."""

import re
from dataclasses import dataclass

import msgspec

from topicwalk.errors import OptionsError, ServiceError
from topicwalk.sources.mirror import Mirror, RemoteFile

_REQUIRED = ("pagetable", "categorylinkstable")
_IF_DUMPED = ("linktargettable", "pagepropstable", "redirecttable")
_TEXT_JOBS = ("articlesmultistreamdump", "articlesdump")
_TEXT_FILE = re.compile(r"-pages-articles.*\.xml")
_FILE_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Dump:
    wiki: str
    date: str
    files: list[RemoteFile]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


class _File(msgspec.Struct):
    size: int = 0
    sha1: str = ""
    md5: str = ""
    url: str = ""


class _Job(msgspec.Struct):
    status: str = ""
    files: dict[str, _File] = {}

    @property
    def done(self) -> bool:
        """Checksums are added some time after the files."""
        checked = all(file.sha1 or file.md5 for file in self.files.values())
        return self.status == "done" and bool(self.files) and checked


class _Status(msgspec.Struct):
    jobs: dict[str, _Job]


def newest_dump(mirror: Mirror, wiki: str, *, text: bool = True, links: bool = False) -> Dump:
    """All tables come from one run, because they refer to each other by id."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", wiki):
        raise OptionsError(f"{wiki!r} is no database name. Those look like enwiki or simplewiki.")
    dates = _dates(mirror, f"{wiki}/", r"\d{8}")
    if not dates:
        hint = "" if "wik" in wiki else f" Did you mean {wiki}wiki?"
        raise OptionsError(f"{mirror.url} has no dumps of {wiki!r}.{hint}")
    required = [*_REQUIRED, *(["pagelinkstable"] if links else [])]
    optional = [*_IF_DUMPED, *([] if wiki == "enwiki" else ["langlinkstable"])]
    reason = ""
    for date in dates:
        folder = f"{wiki}/{date}"
        jobs = _jobs(mirror, folder)
        names = [*required, *(name for name in optional if name in jobs)]
        if lacking := [name for name in names if not (name in jobs and jobs[name].done)]:
            reason = reason or f" That of {date} lacks {', '.join(lacking)}."
            continue
        pages = _text_files(mirror, wiki, folder, jobs) if text else []
        if pages or not text:
            tables = [file for name in names for file in _files(folder, jobs[name])]
            return Dump(wiki, f"{date[:4]}-{date[4:6]}-{date[6:]}", tables + pages)
        reason = " Its tables are there, so --no-text would work."
    raise ServiceError(f"{mirror.url} has no finished dump of {wiki} yet.{reason}")


def _dates(mirror: Mirror, path: str, pattern: str) -> list[str]:
    """The dated folders in a listing, newest first."""
    listing = (mirror.page(path) or b"").decode(errors="replace")
    return sorted(set(re.findall(rf"""href=["'](?:[^"']*/)?({pattern})/?["']""", listing)))[::-1]


def _jobs(mirror: Mirror, folder: str) -> dict[str, _Job]:
    """Leaves out skipped jobs. A run that has only begun may have no readable status."""
    try:
        status = msgspec.json.decode(mirror.page(f"{folder}/dumpstatus.json") or b"", type=_Status)
    except msgspec.DecodeError:
        return {}
    return {name: job for name, job in status.jobs.items() if job.status != "skipped"}


def _files(folder: str, job: _Job) -> list[RemoteFile]:
    return [
        RemoteFile(
            f"{file.url.rpartition('/')[0] if file.url.startswith('/') else folder}/{_safe(name)}",
            file.size,
            "sha1" if file.sha1 else "md5",
            file.sha1 or file.md5,
        )
        for name, file in sorted(job.files.items())
        if ".txt" not in name  # The index of a multistream file.
    ]


def _text_files(mirror: Mirror, wiki: str, folder: str, jobs: dict[str, _Job]) -> list[RemoteFile]:
    """The run's own XML, or the newer kind of export if the run makes none."""
    own = [jobs[name] for name in _TEXT_JOBS if name in jobs]
    # Mirrors name the job in other ways too, and its files show which it is.
    own = own or [job for job in jobs.values() if any(map(_TEXT_FILE.search, job.files))]
    if own:
        return next((_files(folder, job) for job in own if job.done), [])
    exports = f"other/mediawiki_content_current/{wiki}/"
    for date in _dates(mirror, exports, r"\d{4}-\d\d-\d\d"):
        shards = f"{exports}{date}/xml/bzip2"
        sums = (mirror.page(f"{shards}/SHA256SUMS") or b"").decode(errors="replace")
        files = []
        for checksum, name in re.findall(r"^([0-9a-f]{64}) [ *]?(?:\./)?(\S+)", sums, re.M):
            path = f"{shards}/{_safe(name)}"
            files.append(RemoteFile(path, mirror.size_of(path) or 0, "sha256", checksum))
        if files and all(file.size for file in files):
            return files
    return []


def _safe(name: str) -> str:
    if not _FILE_NAME.fullmatch(name):
        raise ServiceError(f"The mirror lists a file under the unusable name {name!r}.")
    return name
