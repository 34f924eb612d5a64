"""These helpers serve the Daily's tests. The clock starts on Thursday 1 January 2026 at 00:00 UTC, in Daily 1."""

HOUR, DAY = 3600, 86400
# A scoreboard changes at most once in 5 seconds.
SCOREBOARD_WAIT = 5.01


async def set_up(club, **options):
    return await club.host.slash(club.channel, "setup daily", **options)


async def schedule(club, time="9", channel=None, **options):
    return await club.host.slash(club.channel, "setup schedule", channel=channel or club.channel, time=time, **options)


async def fail(club, person):
    await club.start(person, "daily")
    return (await person.slash(club.channel, "gyul")).response


def dailies(club, channel=None):
    """Returns the scheduled posts and the scoreboards in a channel."""
    return [post for post in club.posts(channel) if post.content.startswith("## Daily #")]


def requests(club, method, channel):
    """Counts the bot's requests with this method that were about a channel's messages."""
    path = f"/channels/{channel.id}/messages"
    return sum(each.method == method and each.path.startswith(path) for each in club.env.http_requests)
