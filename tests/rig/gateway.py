"""The ways in which the gateway can go wrong. Where a fault takes a shard, None means every shard."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from triadbot.standin.accounts import Application
from triadbot.standin.gateway import Close, Event, Gateway, Intent
from triadbot.standin.places import Server
from triadbot.standin.session import Op, Session


class FaultyGateway(Gateway):
    def __init__(self, application: Application, heartbeat_interval: float) -> None:
        super().__init__(application, heartbeat_interval)
        self.late: set[Server] = set()
        self._held: dict[Server | None, list[Event]] = {}
        self._route: Callable[[Event], None] = super().dispatch

    def dispatch(self, event: Event) -> None:
        if event.server in self._held:
            self._held[event.server].append(event)
        elif event.server is None or self._can_reach(event.server):
            self._route(event)

    def _can_reach(self, server: Server) -> bool:
        return server.available and server not in self.late

    def _reply(self, session: Session, event: Event) -> None:
        if event.server in self._held:
            self.dispatch(event)
        else:
            super()._reply(session, event)

    def drop(self, shard: int | None = None, *, resume: bool = True) -> None:
        """Cuts the socket. Events from now on are replayed if the bot may resume, and lost if not."""
        for session in self._sessions_of(shard):
            if session.connection:
                session.connection.cut()
            if not resume:
                del self._sessions[session.id]

    def invalidate(self, shard: int | None = None) -> None:
        """Ends the gateway session, and tells the bot so over the open socket."""
        for session in self._sessions_of(shard):
            del self._sessions[session.id]
            if session.connection:
                session.connection.send(Op.INVALID_SESSION, False)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Answers new connections with 503. Open connections keep working."""
        before, self._refusing = self._refusing, True
        try:
            yield
        finally:
            self._refusing = before

    @contextmanager
    def silent(self, shard: int | None = None) -> Iterator[None]:
        """Sends nothing on the open sockets until the block ends, when their events arrive. New sockets work."""
        muted = [session.connection for session in self._sessions_of(shard) if session.connection]
        for connection in muted:
            connection.audible.clear()
        try:
            yield
        finally:
            for connection in muted:
                connection.audible.set()

    @contextmanager
    def doubling(self) -> Iterator[None]:
        """Delivers each event twice."""
        with self._routing(lambda event: self.deliver([event, event])):
            yield

    @contextmanager
    def holding(self, server: Server | None = None) -> Iterator[list[Event]]:
        """Collects events instead of delivering them. They are lost unless they are passed to `deliver` later.

        Given a server, only its events are held, and with them the replies to requests for its members.
        """
        held: list[Event] = []
        if server is None:
            with self._routing(held.append):
                yield held
            return
        self._held[server] = held
        try:
            yield held
        finally:
            del self._held[server]

    def withdraw_message_content(self, *, close: bool = True) -> None:
        """Switches the message content intent off in the developer portal.

        With `close`, gateway sessions that use the intent are closed. Otherwise they get messages with no text.
        """
        self.application.message_content = False
        for session in self._sessions_of(None) if close else ():
            if session.intents & Intent.MESSAGE_CONTENT:
                del self._sessions[session.id]
                if session.connection:
                    session.connection.close(Close.DISALLOWED_INTENT)

    def deliver(self, events: Iterable[Event]) -> None:
        for event in events:
            super().dispatch(event)

    @contextmanager
    def _routing(self, route: Callable[[Event], None]) -> Iterator[None]:
        before, self._route = self._route, route
        try:
            yield
        finally:
            self._route = before
