"""A pasted picture can be a megabyte of letters, which tell a reader nothing."""

import re

_DATA = re.compile(r"data:[\w/+.;=-]{0,80};base64,[\w+/=%-]{20,}", re.ASCII)


def without_picture_data(text: str) -> str:
    return _DATA.sub("data:…", text) if ";base64," in text else text
