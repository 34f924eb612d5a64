"""Carries out a visitor's actions from the demo's page, such as posts and presses, on the stand-in for Discord."""

from __future__ import annotations

import re
from base64 import b64decode
from dataclasses import dataclass

from triadbot.demo.chat import Chat
from triadbot.demo.commands import commands_in, read_command
from triadbot.demo.server import greeting, roles_given_by
from triadbot.errors import PlayerError
from triadbot.language import spoken, tr
from triadbot.standin import Channel, Interaction, Message, Person
from triadbot.standin.wire import Json

LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class Actor:
    chat: Chat
    person: Person

    def do(self, action: Json) -> Interaction | None:
        """Does what the page asks, such as a post or a press, and returns the interaction that this starts, if any.

        Raises PlayerError if the action is refused.
        """
        match action:
            case {"type": "send", "text": str(text)} if text.startswith("/"):
                files = {name: b64decode(data) for name, data in action.get("files", {}).items()}
                return self._run(self.active_channel(action), text, files)
            case {"type": "send", "text": str(text)}:
                self._say(self._channel(action), text)
            case {"type": "edit", "text": str(text)}:
                self.person.edit(self._message(self.active_channel(action), action), self._content(text))
            case {"type": "delete"}:
                self._delete(self._message(self._channel(action), action))
            case {"type": "press", "button": str(button)}:
                return self._press(self.active_channel(action), int(action["message"]), button)
            case {"type": "submit", "form": str(form_id), "values": dict(values)}:
                if not (form := self.chat.forms.pop((self.person.id, form_id), None)):
                    raise PlayerError(tr("That form is out of date. Open it again: what you typed is kept."))
                return self.person.submit(form, values)
            case {"type": "lesson"}:
                return self.person.click(greeting(self.chat.discord), "lesson")
            case {"type": "role", "person": str(name), "role": str(role), "has": bool(has)}:
                self._set_role(self.chat.people[name], role, has=has)
            case {"type": "chatter", "on": bool(is_on)}:
                self.chat.chatter_language = spoken() if is_on else None
                self.chat.changed()
            case _:
                raise PlayerError(tr("The demo does not know that action. Reload the page."))
        return None

    def active_channel(self, action: Json) -> Channel:
        """Returns the action's channel. Raises PlayerError if it is a closed thread, or out of this person's sight."""
        channel = self._channel(action)
        if channel.archived:
            raise PlayerError(
                tr("This thread is closed.") if channel.locked else tr("This thread is closed. A post reopens it.")
            )
        return channel

    def _channel(self, action: Json) -> Channel:
        channel = self.chat.discord.channels.get(int(action["channel"]))
        if not channel or not channel.visible_to(self.person):
            raise PlayerError(tr("You can no longer see that channel."))
        self.chat.last_used = channel
        return channel

    def _message(self, channel: Channel, action: Json) -> Message:
        message = channel.messages.get(int(action["message"]))
        if not message or not message.visible_to(self.person):
            raise PlayerError(tr("That message has been deleted."))
        return message

    def _run(self, channel: Channel, text: str, files: dict[str, bytes]) -> Interaction:
        commands = commands_in(self.chat.discord.application.commands)
        command, options = read_command(commands, text, self.chat.server, files)
        if reason := command.why_not(self.person, channel):
            raise PlayerError(reason)
        options |= {name: self._with_mentions(value) for name, value in options.items() if isinstance(value, str)}
        interaction = self.person.run(channel, command.name, **options)
        self.chat.causes[str(interaction.id)] = {"name": self.person.name, "command": command.name}
        return interaction

    def _say(self, channel: Channel, text: str) -> None:
        if not channel.takes_posts_from(self.person):
            raise PlayerError(tr("You can't post here."))
        self.person.say(channel, self._content(text))

    def _with_mentions(self, text: str) -> str:
        """Turns `@Bo` and `#games` into mentions, as Discord does in a post and in a command's text."""
        server = self.chat.server
        mentions = {f"@{user.name}": user.mention for user in server.members} | {"@bot": self.chat.discord.bot.mention}
        mentions |= {f"@{role.name}": f"<@&{role.id}>" for role in server.roles.values() if not role.managed}
        mentions |= {f"#{each.name}": f"<#{each.id}>" for each in server.channels.values() if not each.parent}
        return re.sub(rf"(?<!\w)({'|'.join(map(re.escape, mentions))})\b", lambda found: mentions[found[0]], text)

    def _content(self, text: str) -> str:
        content = self._with_mentions(text)
        if len(content) > LONGEST_MESSAGE:
            raise PlayerError(
                tr(
                    "A message takes {most} characters at most, and that is {length}.",
                    most=f"{LONGEST_MESSAGE:,}",
                    length=f"{len(content):,}",
                )
            )
        return content

    def _set_role(self, member: Person, name: str, *, has: bool) -> None:
        discord, server = self.chat.discord, self.chat.server
        if not (role := next((each for each in roles_given_by(self.person, server) if each.name == name), None)):
            raise PlayerError(tr("You can't give or take that role."))
        (discord.give_role if has else discord.take_role)(server, member, role)

    def _delete(self, message: Message) -> None:
        if message.ephemeral:
            self.chat.dismissed.add(message.id)
            self.chat.changed()
        else:
            self.person.delete(message)

    def _press(self, channel: Channel, message_id: int, button: str) -> Interaction:
        """Presses a button. If the board has moved to a new message meanwhile, the same button there is pressed."""
        pressed = channel.messages.get(message_id)
        candidates = [each for each in (pressed, *reversed(channel.messages.values())) if each]
        holders = (each for each in candidates if any(has.custom_id == button for has in each.buttons))
        if not (message := next((each for each in holders if each.visible_to(self.person)), pressed)):
            raise PlayerError(tr("That button's message has been deleted."))
        return self.person.click(message, button)
