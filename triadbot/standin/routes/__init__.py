"""The REST routes. Each is a plain function that runs to its end, so a request takes effect whole or not at all."""

from triadbot.standin.routes import account, channels, interactions, members, messages
from triadbot.standin.routes.call import Call, Handler


def _not_modelled(call: Call) -> None:
    raise NotImplementedError(f"the stand-in has no route for {call.line}")


ROUTES: dict[str, Handler] = {
    **account.ROUTES,
    **channels.ROUTES,
    **members.ROUTES,
    **messages.ROUTES,
    **interactions.ROUTES,
    "* /{anything:.*}": _not_modelled,
}
