import weakref

from triadbot.ui.outbound.post import Attachment, Post


def test_a_sent_picture_is_freed_at_once():
    (file,) = Post("", attachments=[Attachment("grid.png", b"picture")]).files()
    stream = weakref.ref(file.fp)
    assert stream().read() == b"picture"
    file.close()
    del file
    assert stream() is None
