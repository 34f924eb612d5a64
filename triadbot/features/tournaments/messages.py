"""Edits the public message that shows a tournament, and posts announcements such as the check-in once each."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from zlib import crc32

import discord
from sqlalchemy import Connection, select

from triadbot.chat.failures import UNKNOWN_MESSAGE, code_of
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import TO_PLAY, bot_lacks
from triadbot.chat.post import Button, Post, notifying, route
from triadbot.chat.words import lines, plain, stamp
from triadbot.errors import PlayerError
from triadbot.features.matches.broadcasts import EDIT_EVERY, LiveScores, is_rate_limited
from triadbot.features.matches.opening_page import exactly
from triadbot.features.matches.venues import ShutOutError
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.pages import ending_line, entry_buttons, tournament_page
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.features.tournaments.results_pages import LiveScore, MatchFacts, Names, StoredMatch, picture_of_champion
from triadbot.game.actions import DAY, MINUTE, SECOND
from triadbot.game.formats.match import Match
from triadbot.game.formats.readiness import LONG
from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.standings import champion
from triadbot.game.tournaments.state import LIVE, Pairing, PairingResult, Stage, System, Tournament
from triadbot.language import tr, tr_as
from triadbot.play.agenda import TRY_AGAIN_AFTER
from triadbot.play.display import GoneError
from triadbot.play.tasks import Locks
from triadbot.store import tables
from triadbot.store.agenda import Item
from triadbot.store.records import Place

log = logging.getLogger(__name__)

SCORES = "tournament scores"
"""The kind of agenda item that updates the live scores on a tournament's message."""

_MENTIONS_A_MESSAGE = 64
# A round with more matches than this gets an edit only every few seconds, or it would use up the channel's limit.
_MOST_MATCHES_SHOWN_AT_ONCE = 8
LOOK_AGAIN_AFTER = 10 * MINUTE
CHECK_DEADLINES_EVERY = MINUTE


@dataclass(frozen=True, slots=True)
class Announcement:
    subject: str
    version: str
    """What is being said about the subject, such as the start time. If it changes, the announcement is sent again."""
    post: Post


def announcements(record: TournamentRecord) -> list[Announcement]:
    """Returns every announcement that the tournament's present state calls for, including those already sent."""
    state, names = record.state, Names(record.state)
    never_met = (each for each in state.pairings if each.result is PairingResult.NEVER_TOGETHER)
    found = [_never_together(record, each, names) for each in never_met]
    if state.stage is Stage.RUNNING:
        found += _withdrawals(record)
    if state.stage is Stage.CHECK_IN:
        found += _check_in(record)
    return found if state.stage in LIVE else [*found, _ending(record)]


def held_up_notice(record: TournamentRecord, why: PlayerError) -> Announcement:
    """Returns the announcement that tells the host why a match can't open. Each reason is announced once a round."""
    what = tr("A match can't open yet. It opens once this is put right, or a host can `/tournament drop` a player.")
    limit = tr("Whoever still can't come in {time} loses by walkover.", time=exactly(record.time_to_come))
    post = _post(record, [record.host_id], what, str(why), limit if isinstance(why, ShutOutError) else None)
    # The reason may name a player, so only its checksum is stored.
    return Announcement(f"held up {crc32(str(why).encode())}", str(record.state.round), post)


def waiting_notices(record: TournamentRecord, comes_at: Mapping[Pairing, int]) -> list[Announcement]:
    """Returns announcements that tell players when their match will open, since Discord allows no thread for it yet."""
    user_ids = [record.state.entrant(seed).user_id for pairing in comes_at for seed in pairing.seeds]
    at = max(comes_at.values())
    what = tr(
        "Discord limits new threads, so your match should open {wait}. I will notify you. No clock runs until then.",
        wait=stamp(at),
    )
    return [
        Announcement(f"no table {start}", f"{record.state.round} {at}", _post(record, some, what))
        for start, some in _in_groups(user_ids).items()
    ]


def _post(record: TournamentRecord, to: Sequence[int | None], *text: str | None) -> Post:
    """Returns a post of `text` under the tournament's name, which mentions and notifies the people in `to`."""
    user_ids = list(filter(None, to))
    mentions = " ".join(f"<@{user_id}>" for user_id in user_ids)
    notify = notifying(*user_ids) if user_ids else None
    return Post(lines(f"🏆 **{plain(record.name)}**", *text, mentions), notify=notify)


def _in_groups(user_ids: Sequence[int | None]) -> dict[int, Sequence[int | None]]:
    """Splits people into groups that one message can mention. Each group's key is the index of its first person."""
    starts = range(0, len(user_ids), _MENTIONS_A_MESSAGE)
    return {start: user_ids[start : start + _MENTIONS_A_MESSAGE] for start in starts}


def _check_in(record: TournamentRecord) -> list[Announcement]:
    waited_for = [each.user_id for each in entries.unconfirmed(record.state) if each.user_id]
    call = tr("It starts {wait}. Press **Check in**, or you will be left out.", wait=stamp(record.starts_at or 0))
    buttons = [entry_buttons(record)[:1]]
    return [
        Announcement(f"check-in {start}", str(record.starts_at), replace(_post(record, some, call), buttons=buttons))
        for start, some in _in_groups(waited_for).items()
    ]


def _withdrawals(record: TournamentRecord) -> list[Announcement]:
    """Returns announcements that tell players they were withdrawn from a Swiss tournament for missing a match.

    Nobody is told of a match missed in the last round.
    """
    state, absent = record.state, defaultdict[Pairing, list[int]](list)
    for seed, pairing in rounds.missed_matches(state).items():
        if pairing.round != state.rounds:
            absent[pairing].append(state.entrant(seed).user_id or 0)
    text, buttons = tr("You missed your match, so you have been withdrawn."), []
    if entries.takes_back_leavers(state):
        text = lines(text, tr("Press **Join** to be paired in the next round."))
        buttons = [entry_buttons(record)[:1]]
    return [
        Announcement(f"missed {pairing.game_id or pairing.key}", "", replace(_post(record, to, text), buttons=buttons))
        for pairing, to in absent.items()
    ]


def _never_together(record: TournamentRecord, pairing: Pairing, names: Names) -> Announcement:
    what = tr(
        "**{first}** and **{second}** were both ready, but never together (game {game}).",
        first=names[pairing.first],
        second=names[pairing.second],
        game=pairing.game_id,
    )
    if record.state.system is System.KNOCKOUT:
        outcome = tr(
            "**{name}** goes on, unless a host uses `/referee award` before the next match begins.",
            name=names[systems.goes_on(pairing)],
        )
    else:
        outcome = tr("It is a draw, unless a host uses `/referee award` within a day.")
    return Announcement(f"game {pairing.game_id}", "", _post(record, [record.host_id], what, outcome))


def _ending(record: TournamentRecord) -> Announcement:
    state, winner = record.state, champion(record.state)
    corrected = tr("A host's ruling has changed the result.") if "ending" in record.announced else None
    post = _post(record, [state.entrant(winner).user_id] if winner else [], corrected, ending_line(record))
    if winner:
        post = replace(post, drawings=[partial(picture_of_champion, record)])
    if state.round:
        post = replace(post, buttons=[[Button(tr_as("button", "Results"), route("tournament-page", record.id))]])
    return Announcement("ending", f"{state.stage} {winner}", post)


def _stored_matches(db: Connection, tournament_id: int) -> dict[int, StoredMatch]:
    games, seats, pairings = tables.games, tables.seats, records.pairings
    seated = select(games.c.id, games.c.started_at, seats.c.score).join_from(games, seats).order_by(seats.c.seat)
    its_games = select(pairings.c.game_id).filter_by(tournament_id=tournament_id)
    found: dict[int, StoredMatch] = {}
    for game_id, started_at, score in db.execute(seated.where(games.c.id.in_(its_games))):
        earlier = found[game_id].scores if game_id in found else ()
        found[game_id] = StoredMatch(started_at, () if score is None else (*earlier, score))
    return found


@dataclass(frozen=True, slots=True)
class _Shown:
    """What a tournament's message was last edited to show, and when."""

    digest: int
    state: Tournament
    at: int


class TournamentMessages:
    def __init__(self, parts: Parts) -> None:
        self._client, self._db, self._clock, self._sender = parts.client, parts.db, parts.clock, parts.sender
        self._games, self._languages = parts.games, parts.languages
        self.scores = LiveScores(parts, SCORES, queries.of_game, self._show_scores)
        self._locks = Locks()
        self._shown: dict[int, _Shown] = {}
        self._first_look_at: int | None = None

    async def post(self, record: TournamentRecord, interaction: Interaction) -> None:
        """Posts a new tournament's message, as the reply to the command that created it."""
        async with self._locks[record.id]:
            await self._show(record, interaction)

    async def own_copy(self, record: TournamentRecord, viewer_id: int, page: int | None = None) -> Post:
        """Returns a page of the tournament's message, for one reader to see in private."""
        stored = await self._db.read(_stored_matches, record.id)
        return tournament_page(record, page, viewer_id, replace(await self._facts(record), stored=stored))

    async def refresh(self, item: Item) -> int | None:
        async with self._locks[int(item.key)]:
            if not (record := await self._db.read(records.load, int(item.key))):
                return None
            try:
                self.check_channel(record.place)
                next_look = await self._next_look(record)
                look_again_at = await self._show_when_allowed(record) or next_look
                with self._languages.in_channel(record.place.guild_id):
                    await self._announce(record, announcements(record))
            except GoneError as error:
                log.warning("Tournament %d can't be shown: %s", record.id, error)
                now = self._clock.now()
                return now + LOOK_AGAIN_AFTER if now - (record.state.ended_at or now) < DAY else None
        return look_again_at

    async def _show_scores(self, item: Item) -> int | None:
        async with self._locks[int(item.key)]:
            record = await self._db.read(records.load, int(item.key))
            if record and record.state.stage is Stage.RUNNING:
                with suppress(GoneError):
                    self.check_channel(record.place)
                    return await self._show_when_allowed(record)
        return None

    async def announce(self, tournament_id: int, *wanted: Announcement) -> None:
        async with self._locks[tournament_id]:
            if record := await self._db.read(records.load, tournament_id):
                with suppress(GoneError):
                    await self._announce(record, list(wanted))

    async def deadlines(self, record: TournamentRecord) -> dict[Pairing, int]:
        """Returns the time by which each waiting match's players must be ready, in a tournament with hours for a round.

        It is empty for a tournament played live. The deadlines come from the matches themselves, since downtime or a
        pause can give a match more time.
        """
        found = {}
        for pairing in record.state.to_be_played if record.hours else ():
            game = await self._games.fetch(pairing.game_id) if pairing.game_id else None
            if not game or not isinstance(match := game.state, Match) or match.ending:
                continue
            if match.asked_back:
                found[pairing] = match.asked_back.ends
            elif match.is_waiting and not match.paused:
                found[pairing] = match.countdown.ends + record.extension_owed(game.record)
        return found

    async def _facts(self, record: TournamentRecord) -> MatchFacts:
        playing = {game.id: game.state for game in self._games.live.in_server(record.place.guild_id)}
        live = {
            pairing: LiveScore(match.scores, len(match.rounds))
            for pairing in record.state.pending
            if isinstance(match := playing.get(pairing.game_id or 0), Match) and match.rounds
        }
        return MatchFacts(await self.deadlines(record), live)

    async def _next_look(self, record: TournamentRecord) -> int | None:
        """Returns when to check that the deadlines on the message are still right.

        Downtime in a match's last hour moves its deadline, and nothing tells the tournament of that. Returns None if
        the tournament is played live or is not running.
        """
        if not record.hours or record.state.stage is not Stage.RUNNING:
            return None
        now, closes = self._clock.now(), await self.deadlines(record)
        if not closes:
            return now + LONG
        soonest = min(closes.values())
        return now + 5 * SECOND if soonest <= now else max(soonest - LONG, now + CHECK_DEADLINES_EVERY)

    def check_channel(self, place: Place) -> None:
        """Raises GoneError if the bot can't play in the channel. It makes no request to Discord."""
        channel = self._client.get_channel(place.channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise GoneError("its channel is out of reach")
        if names := bot_lacks(channel, TO_PLAY):
            raise GoneError(f"its channel does not give the bot {names}")

    async def _show_when_allowed(self, record: TournamentRecord) -> int | None:
        """Updates the tournament's message. If it is too soon for another edit, returns when to try again instead."""
        shown, now = self._shown.get(record.id), self._clock.now()
        self._first_look_at = self._first_look_at or now
        # After a restart, the last edit may have been made at any time up to this process's first look.
        allowed_at = (shown.at if shown else self._first_look_at) + EDIT_EVERY
        is_new_round = shown and shown.state.round != record.state.round
        is_large = len(record.state.in_round(record.state.round)) > _MOST_MATCHES_SHOWN_AT_ONCE
        if is_large and not is_new_round and now < allowed_at:
            return allowed_at
        try:
            await self._show(record)
        except GoneError as error:
            if not is_rate_limited(error):
                raise
            return now + TRY_AGAIN_AFTER
        return None

    async def _show(self, record: TournamentRecord, interaction: Interaction | None = None) -> None:
        facts = await self._facts(record)
        with self._languages.in_channel(record.place.guild_id):
            post = tournament_page(record, facts=facts)
        # The picture is not compared, since it changes only when the text does.
        digest = hash((post.text, *(each for row in post.buttons for each in row)))
        shown = self._shown.pop(record.id, None)
        if not shown or shown.digest != digest:
            if not await self._edit(record, post, same_pictures=shown is not None and shown.state == record.state):
                nonce = f"tournament {record.id} after {record.message_id}"
                message_id = await self._sender.send(record.place.channel_id, post, nonce, interaction)
                await self._db.write(records.note_message, record.id, message_id)
            shown = _Shown(digest, record.state, self._clock.now())
        if record.state.stage in LIVE:
            self._shown[record.id] = shown

    async def _edit(self, record: TournamentRecord, post: Post, *, same_pictures: bool) -> bool:
        """Edits the tournament's message. Returns False if it has none yet, or if someone has deleted it."""
        if not record.message_id:
            return False
        try:
            await self._sender.edit(record.place.channel_id, record.message_id, post, same_pictures=same_pictures)
        except GoneError as error:
            if code_of(error) != UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _announce(self, record: TournamentRecord, wanted: list[Announcement]) -> None:
        due = [each for each in wanted if record.announced.get(each.subject) != each.version]
        announced = dict(record.announced)
        for each in due:
            nonce = f"tournament {record.id} {each.subject} {each.version} after {announced.get(each.subject)}"
            await self._sender.send(record.place.channel_id, each.post, nonce)
            announced[each.subject] = each.version
            await self._db.write(records.note_announced, record.id, dict(announced))
