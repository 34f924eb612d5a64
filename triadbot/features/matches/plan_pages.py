"""The posts about a match in the channel where it was asked for.

One message there is first the challenge, then a link to the match, and at last its result.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from triadbot.chat.post import Button, Post, notifying, role_mention, route, with_role
from triadbot.chat.words import figure, game_name, lines, plain, seat_name, stamp
from triadbot.features.matches.invitations import ROLE_WAIT
from triadbot.features.matches.opening_page import both_players, summary
from triadbot.features.matches.plans import Plan
from triadbot.features.matches.presenter import first_match_button
from triadbot.game.actions import MINUTE, Ending
from triadbot.game.formats.match import Match
from triadbot.game.formats.terms import Terms
from triadbot.language import tr, tr_as
from triadbot.play.live import LiveGame
from triadbot.store.records import Player


def challenge_post(plan: Plan, notifies: int | None) -> Post:
    """Returns the post that offers a challenge, with the buttons to answer it.

    `notifies` is the id of the opponent, or of the role that an open challenge notifies.
    """
    named = {"name": plain(plan.players[0].name), "terms": summary(plan.terms)}
    accept = Button(tr_as("button", "Accept"), route("accept", plan.id), ButtonStyle.success)
    decline = Button(tr_as("button", "Decline"), route("decline", plan.id), ButtonStyle.danger)
    withdraw = Button(tr_as("button", "Withdraw"), route("withdraw", plan.id))
    times = lines(_when(plan), tr("-# The challenge lapses {soon}.", soon=stamp(plan.lapses_at or 0)))
    if opponents := plan.user_ids[1:]:
        asking = tr("{opponent}, **{name}** challenges you: {terms}", opponent=f"<@{opponents[0]}>", **named)
        post = Post(lines(asking, times), buttons=[[accept, decline, withdraw]])
        if notifies:
            return replace(post, notify=notifying(notifies))
        why = tr("-# This notifies nobody, since another challenge within the last hour was not accepted.")
        return replace(post, text=lines(post.text, why), silent=True)
    asking = tr("**{name}** challenges anyone: {terms}", **named)
    meanwhile = tr("-# I will notify {name} when someone accepts. Meanwhile, there is the AI.", name=named["name"])
    the_ai = replace(first_match_button(), style=ButtonStyle.secondary)
    post = Post(lines(asking, times, meanwhile), buttons=[[accept, withdraw, the_ai]])
    return with_role(post, plan.place.guild_id, notifies)


def challenge_taken(plan: Plan) -> Post:
    """Returns the post that tells a challenger that someone has accepted their open challenge."""
    poster = plan.user_ids[0]
    text = tr(
        "{poster}, **{name}** has accepted your challenge.", poster=f"<@{poster}>", name=plain(plan.players[1].name)
    )
    return Post(lines(text, _when(plan)), notify=notifying(poster))


def role_line(guild_id: int, role_id: int | None) -> str:
    """Returns the sentence that tells admins which role is notified of a challenge that anyone may accept."""
    if not role_id:
        return tr("An open challenge notifies no role.")
    role = role_mention(guild_id, role_id)
    return tr(
        "An open challenge notifies {role}, at most once in {minutes} minutes.", role=role, minutes=ROLE_WAIT // MINUTE
    )


def no_role_button() -> Button:
    return Button(tr_as("button", "Notify no role"), route("norole"))


def _challenge_over(plan: Plan, how: str) -> Post:
    if len(plan.user_ids) < len(plan.players):
        return Post(lines(summary(plan.terms), how))
    first, *second = (f"<@{user_id}>" for user_id in plan.user_ids)
    if second:
        asked = tr("{first} challenged {second}: {terms}", first=first, second=second[0], terms=summary(plan.terms))
    else:
        asked = tr("{first} challenged anyone: {terms}", first=first, terms=summary(plan.terms))
    return Post(lines(asked, how))


def challenge_accepted(plan: Plan) -> Post:
    where = _match_is_in(plan.venue_id) if plan.venue_id and plan.venue_id != plan.place.channel_id else None
    return _challenge_over(plan, lines(tr("✅ Accepted."), where))


def challenge_declined(plan: Plan) -> Post:
    return _challenge_over(plan, tr("Declined."))


def challenge_withdrawn(plan: Plan) -> Post:
    return _challenge_over(plan, tr("Withdrawn."))


def challenge_lapsed(plan: Plan) -> Post:
    return _challenge_over(plan, tr("⌛ The challenge has lapsed."))


def cannot_be_seen() -> Post:
    return Post(
        tr(
            "Nobody else can see this challenge, so it is off. Discord keeps my answers private here, because you lack "
            "**Use External Apps** or may not post. Try a DM or a group DM, or ask an admin to add me to the server."
        )
    )


def _match_is_in(channel_id: int) -> str:
    return tr("The match is in {thread}", thread=f"<#{channel_id}>")


def pointer_post(terms: Terms, players: Sequence[Player], channel_id: int) -> Post:
    """Returns the post that links to the thread where a match is played."""
    return Post(lines(_heading(terms, players), _match_is_in(channel_id)), silent=True)


def appointment_post(plan: Plan) -> Post:
    """Returns the post that announces an appointment.

    The Call off button is on this post and not in the match's thread, since Discord archives an idle thread.
    """
    in_place = plan.venue_id == plan.place.channel_id
    where = None if in_place else _match_is_in(plan.venue_id or 0)
    return Post(
        lines(_heading(plan.terms, plan.players, mentions=True), _when(plan), where),
        buttons=[[Button(tr_as("button", "Call off"), route("calloff", plan.id), ButtonStyle.danger)]],
        notify=notifying(*plan.user_ids) if in_place else None,
    )


def reminder(plan: Plan) -> Post:
    first, second = (f"<@{user_id}>" for user_id in plan.user_ids)
    text = tr(
        "⏰ {first} and {second}, your match starts {soon}.",
        first=first,
        second=second,
        soon=stamp(plan.starts_at or 0),
    )
    return Post(text, notify=notifying(*plan.user_ids))


def called_off(plan: Plan, by: Player | None, why: str | None) -> Post:
    time = stamp(plan.starts_at or 0, "f")
    if by:
        how = tr("🚫 {name} called off the match of {time}.", name=plain(by.name), time=time)
    else:
        how = tr("🚫 The match of {time} can't be played, and is called off.", time=time)
    others = [user_id for user_id in plan.user_ids if not by or user_id != by.user_id]
    return Post(lines(_heading(plan.terms, plan.players, mentions=True), how, why), notify=notifying(*others))


def standing_post(game: LiveGame) -> Post:
    """Returns a post with a match's result, or with a link to the match if a referee has reopened it."""
    record, match = game.record, game.state
    first, second = names = [plain(seat_name(record.rules, record.players, seat)) for seat in (0, 1)]
    who = tr("{first} against {second}", first=first, second=second)
    details = [plain(game_name(record)), tr("Game {number}", number=record.id)]
    if not (isinstance(match, Match) and match.ending):
        return Post(lines(" · ".join([who, *details]), _match_is_in(record.place.channel_id)))
    if match.deals:
        who = f"{first} **{' : '.join(map(figure, match.scores))}** {second}"
    return Post(lines(_outcome(match, names), " · ".join([who, *details, f"<#{record.place.channel_id}>"])))


def _outcome(match: Match, names: Sequence[str]) -> str:
    if match.winner is not None and match.ending is Ending.WALKOVER:
        return tr("🏆 **{name}** wins by walkover", name=names[match.winner])
    if match.winner is not None:
        return tr("🏆 **{name}** wins", name=names[match.winner])
    return {
        Ending.PLAYED_OUT: tr("🤝 A draw"),
        Ending.NEVER_MET: tr("💤 The players were never ready together"),
        Ending.CALLED_OFF: tr("🚫 Match called off"),
        Ending.VOID: tr("⚖️ Match void"),
    }.get(match.ending or Ending.ABANDONED, tr("💤 Match abandoned"))


def _heading(terms: Terms, players: Sequence[Player], *, mentions: bool = False) -> str:
    first, second = both_players(terms, players, mentions=mentions)
    return tr("{first} against {second}: {terms}", first=first, second=second, terms=summary(terms))


def _when(plan: Plan) -> str | None:
    return f"📅 {stamp(plan.starts_at, 'F')} ({stamp(plan.starts_at)})" if plan.starts_at else None
