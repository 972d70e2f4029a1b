"""Prometheus metrics. With several workers, each writes to PROMETHEUS_MULTIPROC_DIR."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

_BUCKETS = (0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        if shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        else:
            ProcessCollector(registry=self._registry)
        seconds = Histogram(
            "lkb_request_seconds",
            "The time taken to answer a request.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=None if shared else self._registry,
        )
        self.seconds = cache(seconds.labels)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)
