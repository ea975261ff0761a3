"""What the routes share."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from topicwalk_services.gateway.access import Access
from topicwalk_services.gateway.engines import Engines
from topicwalk_services.gateway.metrics import Metrics
from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.coordinator import Coordinator
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.model_catalog import ModelCatalog
from topicwalk_services.jobs.store import open_store
from topicwalk_services.settings import Settings


class Gateway:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.access = Access(settings)
        self.store = open_store(settings.store)
        self.metrics = Metrics()
        self.engines = Engines(settings)
        self.closing = False
        self._loop = asyncio.get_running_loop()
        self._watchers: dict[asyncio.Event, str] = {}
        self.coordinator = Coordinator(settings, self.store, self._broker(), self._ended)

    def _broker(self) -> Broker:
        if self.settings.broker is None:
            from topicwalk_services.workers.local_pool import LocalPool

            return LocalPool(self.settings, self.metrics.observe_task)
        from topicwalk_services.jobs.redis_broker import RedisBroker

        return RedisBroker(self.settings.broker, self.settings, self.metrics.observe_task)

    def models(self, owner: str) -> ModelCatalog:
        settings = self.settings
        return ModelCatalog(self.store, owner, settings.max_models, sees_home=not settings.api_keys)

    @contextmanager
    def watching(self, job: Job) -> Iterator[asyncio.Event]:
        """An event that is set when the job ends here, or the gateway closes."""
        event = asyncio.Event()
        self._watchers[event] = job.path
        try:
            yield event
        finally:
            del self._watchers[event]

    def _ended(self, job: Job) -> None:
        self._loop.call_soon_threadsafe(self._wake, job.path)

    def _wake(self, path: str | None) -> None:
        for event, watched in self._watchers.items():
            if path in (None, watched):
                event.set()

    def end_long_polls(self) -> None:
        self.closing = True
        self._wake(None)


GATEWAY = web.AppKey("gateway", Gateway)
OWNER = web.RequestKey("owner", str)
STREAMING = web.RequestKey("streaming", bool)
