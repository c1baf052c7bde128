"""What is noted of an entry, so that it can be known again."""

from strata.language.key_words import key_words
from strata.model.change import digest_of
from strata.model.note import Entry
from strata.model.wording import clipped
from strata.records.lifetimes import Sighting

_LONGEST_TEXT = 400


def sighting_of(entry: Entry) -> Sighting:
    text, title = (clipped(comparable(words, entry.private), _LONGEST_TEXT) for words in (entry.text, entry.title))
    return Sighting(entry.id, entry.path, text_digest(entry.text), text, title, entry.block_id)


def comparable(text: str, private: bool) -> str:
    """A private entry's words are not copied. A digest of each is enough to tell how many two texts share."""
    if not private:
        return text
    return " ".join(f"w{digest_of(word.encode())[:5]}" for word in sorted(key_words(text)))


def text_digest(text: str) -> str:
    return digest_of(text.encode())[:12]
