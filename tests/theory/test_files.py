"""Bytes become the text that was saved, or an error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory import InputError
from theory.files import decoded

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WESTERN = [
    "x",
    "é",
    "y,s\r\n0,.5\r1,.1\n",
    "café\n",
    "pages 1–2\n",
    "% coding: latin-1\nGödel’s “theorem”, 5 €\n",
    r"\[ \{\}\\^_$$%&&\,\! ± \]",
    "1 2\n" * 2000 + "é 1\n" + "1 2\n" * 3000,
]


@pytest.mark.parametrize("encoding", [*UNICODE, "windows-1252"])
def test_text_comes_back_as_it_was_saved(encoding):
    for text in ["", *WESTERN]:
        assert decoded(text.encode(encoding), "a") == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_symbols_are_no_reason_to_doubt_an_encoding(encoding):
    text = r"\[ \{\}\\^_$$%&&\,\! ≤ \]" + "\n"
    assert decoded(text.encode(encoding), "a") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeffïÿþ")))
def test_valid_utf8_is_read_as_utf8(text):
    assert decoded(text.encode(), "a") == text


def test_latin_1_has_the_bytes_that_windows_1252_lacks():
    assert decoded(b"caf\xe9 \x81\n", "a") == "café \x81\n"


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0",
        b"y,s\n0,1\n\0\n",
        b"y,s\n0,1\n\n\0",
        "y,s\n".encode("utf-32"),
        "y,s\n".encode("utf-16")[:-1],
        "y,s\n".encode("utf-8-sig") + b"\xe9",
    ],
)
def test_what_is_binary_or_damaged_is_refused(content):
    with pytest.raises(InputError, match=r"a\.csv is not a text file"):
        decoded(content, "a.csv")
