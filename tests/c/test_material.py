import pytest

from rave.check.discover.c.material import words_of

LINES = ['# the "header"', 'magic="\\x89IMG"', "", '  "a\\"" ', 'tab@1 = "\\\\\\t"']


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_dictionary_gives_its_words_and_not_its_comments(line_end):
    assert words_of(line_end.join(LINES)) == [b"\x89IMG", b'a"', b"\\\t"]


def test_adjacent_literals_are_joined_after_an_escaped_quote():
    assert words_of('"a\\"" "b"') == [b'a"b']
