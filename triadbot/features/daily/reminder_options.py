"""The `timezone` and `remind` options of `/settings`."""

from triadbot.features.daily.reminders import Reminders
from triadbot.play.settings import Calendars


class OwnTimesOptions:
    def __init__(self, _calendars: Calendars, reminders: Reminders) -> None:
        self.apply, self.in_words = reminders.apply_options, reminders.in_words
