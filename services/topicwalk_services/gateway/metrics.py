"""Prometheus metrics. Workers report their times with each chunk, so they need no port."""

from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from topicwalk_services.jobs.coordinator import Coordinator
from topicwalk_services.jobs.messages import QUEUES, WORKER_OF_STEP, Event

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        own = {"namespace": "topicwalk", "registry": self._registry}

        def metric(kind: type, name: str, meaning: str, *labels: str) -> Any:
            buckets = {"buckets": _SECONDS} if kind is Histogram else {}
            return kind(name, meaning, labels, **own, **buckets)

        self._depth = metric(Gauge, "queue_depth", "Tasks that wait in a queue.", "queue")
        self._workers = metric(Gauge, "workers", "Live worker processes.", "stage")
        self._jobs = metric(Gauge, "jobs", "Unfinished jobs that this gateway drives.", "state")
        self._documents = metric(Counter, "stage_documents", "Documents through a stage.", "stage")
        self._seconds = metric(Histogram, "stage_seconds", "A stage's time for a chunk.", "stage")
        self._tasks = metric(Counter, "tasks", "Chunks and splits, by outcome.", "outcome")
        self._requests = metric(Histogram, "request_seconds", "HTTP requests.", "route", "status")

    def observe_task(self, event: Event) -> None:
        if event.is_outcome:
            self._tasks.labels(event.what).inc()
        for step, seconds in event.seconds.items():
            self._documents.labels(WORKER_OF_STEP[step]).inc(event.documents)
            self._seconds.labels(WORKER_OF_STEP[step]).observe(seconds)

    def observe_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).observe(seconds)

    def render(self, coordinator: Coordinator) -> bytes:
        broker = coordinator.broker
        for kind, queue in QUEUES.items():
            self._depth.labels(queue).set(broker.depths().get(queue, 0))
            self._workers.labels(kind).set(broker.workers.get(kind, 0))
        waiting = [run.progress.waiting is not None for run in list(coordinator.runs.values())]
        self._jobs.labels("waiting").set(waiting.count(True))
        self._jobs.labels("moving").set(waiting.count(False))
        return generate_latest(self._registry)
