from triadbot.chat.ids import Recent, SeenEvents


def test_only_the_keys_that_were_set_last_are_kept():
    recent = Recent(2)
    for number, key in enumerate("abac"):
        recent[key] = number
    assert recent == {"a": 2, "c": 3}


def test_an_event_is_new_only_once():
    seen = SeenEvents()
    assert [seen.is_new(each) for each in (1, 2, 1)] == [True, True, False]
