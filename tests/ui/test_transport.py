import json
from email import message_from_bytes

from triadbot.ui.outbound.post import Attachment
from triadbot.ui.transport import _form


async def test_another_parser_reads_our_form_as_it_was_meant():
    files = [Attachment("1-grid.png", bytes(range(256)) + b"\r\n--"), Attachment("2-grid.png", b"")]
    form = _form({"content": "합 --\r\n"}, files)
    whole = message_from_bytes(f"Content-Type: {form.content_type}\r\n\r\n".encode() + await form.as_bytes())

    payload, *parts = whole.get_payload()
    assert whole.defects == []
    assert payload.get_param("name", header="content-disposition") == "payload_json"
    assert json.loads(payload.get_payload(decode=True)) == {"content": "합 --\r\n"}
    assert [part.get_param("name", header="content-disposition") for part in parts] == ["files[0]", "files[1]"]
    assert [Attachment(part.get_filename(), part.get_payload(decode=True)) for part in parts] == files
