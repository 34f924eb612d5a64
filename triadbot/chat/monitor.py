"""Serves `/healthz`, and `/metrics` for Prometheus."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterator

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.limiter import Limiter
from triadbot.errors import SetupError
from triadbot.game.formats.registry import FORMATS
from triadbot.play.games import Games
from triadbot.store import once
from triadbot.store.database import Database
from triadbot.store.engines import StoreError

_PULSE_SECONDS = 0.025


class Monitor:
    def __init__(
        self, db: Database, games: Games, gateway: GatewayCheck, limiter: Limiter, address: tuple[str, int]
    ) -> None:
        self._address = address
        self._db, self._games, self._gateway, self._limiter = db, games, gateway, limiter
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._registry.register(self)
        self._lag = Histogram(
            "triadbot_loop_lag_seconds", "How late the event loop runs a timer", registry=self._registry
        )
        self._longest_stall = 0.0
        self._pulse: asyncio.TimerHandle | None = None
        app = web.Application()
        app.add_routes([web.get("/healthz", self._health), web.get("/metrics", self._metrics)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)

    async def start(self) -> None:
        host, port = self._address
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port).start()
        except OSError as error:
            raise SetupError(
                f"Can't listen on {host}:{port} ({error.strerror}), so change TRIADBOT_METRICS_ADDRESS."
            ) from None

    def watch_the_loop(self) -> None:
        """Starts measuring how late the event loop runs a timer.

        Only the real process calls this, since so frequent a timer would keep a simulated clock busy for ever.
        """
        self._beat(asyncio.get_running_loop().time())

    async def stop(self) -> None:
        if self._pulse:
            self._pulse.cancel()
        await self._runner.cleanup()

    def collect(self) -> Iterator[Metric]:
        live = GaugeMetricFamily("triadbot_live_games", "Games in play", labels=["format"])
        by_format = Counter(game.format for game in self._games.live)
        for format_ in FORMATS.values():
            live.add_metric([format_.key], by_format[format_])
        yield live
        waiting = self._games.failing
        yield GaugeMetricFamily("triadbot_games_waiting", "Games whose last message Discord has not taken", waiting)
        yield GaugeMetricFamily("triadbot_connected", "Whether every shard is up", self._gateway.all_ready)
        yield GaugeMetricFamily("triadbot_limiter_wait_seconds", "How long a game's message waits", self._limiter.wait)
        yield CounterMetricFamily("triadbot_requests", "Requests made with the bot's token", self._limiter.requests)
        yield CounterMetricFamily("triadbot_refusals", "Those answered with 401, 403 or 429", self._limiter.refusals)
        yield CounterMetricFamily("triadbot_writes", "Writes committed", self._db.counts["writes"])
        yield CounterMetricFamily("triadbot_reads", "Reads of the database", self._db.counts["reads"])
        yield CounterMetricFamily("triadbot_failed_writes", "Writes that failed", self._db.counts["failed writes"])
        yield GaugeMetricFamily("triadbot_longest_stall_seconds", "Since the last scrape", self._longest_stall)
        if backups := self._db.backups:
            made_at = backups.newest_made_at
            yield GaugeMetricFamily("triadbot_last_backup_timestamp_seconds", "When the newest was made", made_at)
            yield CounterMetricFamily("triadbot_failed_backups", "Daily backups that failed", backups.failures)

    def _beat(self, meant_for: float) -> None:
        loop = asyncio.get_running_loop()
        lag = max(0.0, loop.time() - meant_for)
        self._lag.observe(lag)
        self._longest_stall = max(self._longest_stall, lag)
        self._pulse = loop.call_later(_PULSE_SECONDS, self._beat, loop.time() + _PULSE_SECONDS)

    async def _health(self, _request: web.Request) -> web.Response:
        try:
            await self._db.read(once.note, "health")
        except StoreError:
            return web.Response(status=503, text="the database can't be read\n")
        if not self._gateway.all_ready:
            return web.Response(status=503, text="not connected to Discord\n")
        return web.Response(text="ok\n")

    async def _metrics(self, _request: web.Request) -> web.Response:
        body, self._longest_stall = generate_latest(self._registry), 0.0
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})
