"""Editing the application's own settings with its bot's token."""

import base64
import binascii
import hashlib
import re
from io import BytesIO

from PIL import Image

from triadbot.standin.accounts import LIMITED_INTENTS, MESSAGE_CONTENT_LIMITED, Install
from triadbot.standin.routes.call import Call, Handler
from triadbot.standin.validation import require
from triadbot.standin.wire import ApiError, Json, Problem

_IMAGE_DATA = re.compile(r"data:image/(png|jpeg|gif);base64,(.+)")
_SCOPES = {Install.SERVER: {"applications.commands", "bot"}, Install.USER: {"applications.commands"}}
_MODELLED = {"description", "flags", "icon", "integration_types_config"}


def edit_application(call: Call) -> Json:
    application, edit = call.world.application, call.json
    if unknown := edit.keys() - _MODELLED:
        raise NotImplementedError(f"the stand-in can't edit an application's {sorted(unknown)}")
    require(len(edit.get("description", "")) <= 400, "a description is at most 400 characters")
    icon = _hash_of(edit["icon"]) if edit.get("icon") else None
    installs = _installs(edit["integration_types_config"]) if "integration_types_config" in edit else None
    has_link = any(settings.get("oauth2_install_params") for settings in (installs or {}).values())
    require(application.public or not has_link, "a private application has no default install link")

    application.description = edit.get("description", application.description)
    if "icon" in edit:
        application.icon = icon
    if installs:
        application.installs, application.install_settings = set(installs), installs
    if "flags" in edit:
        # Only the flags of the three privileged intents can be edited. An intent that is left out is switched off.
        application.message_content = bool(edit["flags"] & MESSAGE_CONTENT_LIMITED)
        application.other_intents = edit["flags"] & LIMITED_INTENTS & ~MESSAGE_CONTENT_LIMITED
    return application.payload()


def _hash_of(image_data: str) -> str:
    try:
        if found := _IMAGE_DATA.fullmatch(image_data):
            data = base64.b64decode(found[2], validate=True)
            Image.open(BytesIO(data), formats=[found[1]]).load()
            return hashlib.sha256(data).hexdigest()[:32]
    except (binascii.Error, OSError):
        pass
    raise ApiError(Problem.INVALID_FORM_BODY, "Invalid Form Body: an icon is a PNG, JPEG or GIF in a data URI")


def _installs(config: Json) -> dict[Install, Json]:
    """Checks a request's `integration_types_config`, and returns the settings for each kind of install that it names.

    A kind that is left out is switched off.
    """
    require(bool(config) and config.keys() <= {str(kind) for kind in Install}, "an app is for servers, users or both")
    installs = {Install(int(kind)): settings for kind, settings in config.items()}
    for kind, settings in installs.items():
        if params := settings.get("oauth2_install_params"):
            scopes, permissions = set(params["scopes"]), int(params["permissions"])
            require(bool(scopes) and scopes <= _SCOPES[kind], f"this install's scopes are among {_SCOPES[kind]}")
            require("bot" in scopes or not permissions, "permissions need the bot scope")
            params["permissions"] = str(permissions)
    return installs


ROUTES: dict[str, Handler] = {"PATCH /applications/@me": edit_application}
