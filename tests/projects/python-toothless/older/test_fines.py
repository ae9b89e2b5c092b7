from library import fine


def test_early():  # expect: never-run not-collected warning
    assert fine(1) == 0
