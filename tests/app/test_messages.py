from .. import message_types


def test_the_browsers_types_are_those_that_python_declares():
    assert message_types.FILE.read_text("utf-8") == message_types.declarations()
