"""Checked options with what runs them, kept for the next request that asks for the same."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from cachetools import LRUCache

from topicwalk.batch import Documents
from topicwalk.errors import OptionsError
from topicwalk.options import STARTER
from topicwalk.pack import manifest
from topicwalk.strings import Strings
from topicwalk_services.gateway.models import OPTIONS
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.messages import QUEUES
from topicwalk_services.jobs.model_catalog import ModelCatalog, revision_of
from topicwalk_services.settings import Settings

_KEPT = 16
_THREADS = 8
# A text up to this long takes less time than handing it to a thread would.
SHORT_TEXT = 20_000


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def _names_model(kind: str, values: dict[str, Any]) -> bool:
    return kind == kinds.CLASSIFY and values.get("model") is not None


def options_of(kind: str, values: dict[str, Any]) -> Any:
    return kinds.OPTIONS[kind](**dict(OPTIONS[kind].model_validate(values)))


class Engine:
    def __init__(
        self, kind: str, values: dict[str, Any], threads: ThreadPoolExecutor, models: ModelCatalog
    ) -> None:
        options = options_of(kind, values)
        learned = models.read(options.model) if _names_model(kind, values) else None
        self.runner, self.plan, self.assets = kinds.prepare(kind, options, learned)
        self._revision = None if learned is None else revision_of(learned)
        self._threads = threads
        pack, model = self.runner.pack, getattr(self.runner, "model_file", None)
        paths = filter(None, [pack and pack.path / manifest.FILE, model])
        self._stamps = {str(path): _stamp(str(path)) for path in paths}
        self._local = all(self.plan.options.get(stage) == "pack" for stage in QUEUES)
        self.is_warm = False
        self._waiting: list[tuple[str, str, asyncio.Future[Any]]] = []

    def is_current(self, revision: str | None) -> bool:
        """False once its pack or model has been built again or removed."""
        files = self._stamps.items()
        return revision == self._revision and all(_stamp(path) == stamp for path, stamp in files)

    async def in_thread(self, function: Any, *arguments: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    async def classify(self, document_id: str, text: str) -> Any:
        """Short texts that arrive together are classified together, in the event loop."""
        if not (self.is_warm and len(text) <= SHORT_TEXT):
            rows = await self.in_thread(self._run, [document_id], [text])
            self.is_warm = self._local and (self.is_warm or rows[0].status == "ok")
            return rows[0]
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._run_waiting)
        row = loop.create_future()
        self._waiting.append((document_id, text, row))
        return await row

    def _run(self, ids: list[str], texts: list[str]) -> list[Any]:
        return self.runner.run(Documents(Strings.from_list(ids), Strings.from_list(texts)))

    def _run_waiting(self) -> None:
        waiting, self._waiting = [each for each in self._waiting if not each[2].done()], []
        try:
            rows = self._run([each[0] for each in waiting], [each[1] for each in waiting])
        except Exception as error:
            for *_, answer in waiting:
                answer.set_exception(error)
        else:
            for (*_, answer), row in zip(waiting, rows, strict=True):
                answer.set_result(row)


class Engines:
    def __init__(self, settings: Settings) -> None:
        self._defaults = {
            kinds.CLASSIFY: settings.model_dump(include={"pack", *QUEUES}),
            "categories": {"pack": settings.pack},
        }
        # Threads of their own, so that a slow outside service cannot hold up the job routes.
        self.threads = ThreadPoolExecutor(_THREADS, "engine")
        self._engines: LRUCache[bytes, asyncio.Future[Engine]] = LRUCache(_KEPT)

    async def get(self, kind: str, values: dict[str, Any], models: ModelCatalog) -> Engine:
        """Every request asks the store for its learned model, which any gateway may replace."""
        defaults, revision = self._defaults.get(kind, {}), None
        if _names_model(kind, values):
            revision = await asyncio.to_thread(models.revision, values["model"])
            defaults = defaults | {"pack": STARTER}  # Which stands for the model's own.
        try:
            key = msgspec.json.encode((kind, values, revision and (models.owner, revision)))
        except UnicodeError:
            raise OptionsError("the options are not valid UTF-8") from None
        made = self._engines.get(key)
        if made is None or (
            made.done() and (made.exception() or not made.result().is_current(revision))
        ):
            made = self._engines[key] = asyncio.get_running_loop().run_in_executor(
                self.threads, Engine, kind, defaults | values, self.threads, models
            )
        try:
            return made.result() if made.done() else await asyncio.shield(made)
        except Exception:
            self._engines.pop(key, None)
            raise
