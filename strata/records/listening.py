"""Whose conversations a vault reads each day, and which erased words it must not take from them.

It lies beside the user's config. An agent cannot turn it on there, and a digest of erased words stays on the machine
whose hosts have those words anyway.
"""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from strata.language.words import phrase_key
from strata.model.change import digest_of
from strata.records.formats import Record, read_record
from strata.vault.locate import config_folder, vault_key


class ErasedPhrase(Struct, frozen=True):
    digest: str
    length: int
    """In words."""
    time: float
    """Of the erasure. What the owner says after that is news."""


class Listening(Record, frozen=True, kw_only=True):
    version: int = 1
    hosts: dict[str, str] = {}
    """Each with its folder of conversations, which a service could not find without the shell's variables."""
    erased: tuple[ErasedPhrase, ...] = ()

    def has_erased(self, text: str, typed_at: float) -> bool:
        later = [phrase for phrase in self.erased if phrase.time >= typed_at]
        words, digests = phrase_key(text).split() if later else [], {phrase.digest for phrase in later}
        return any(
            _digest(words[start : start + length]) in digests
            for length in {phrase.length for phrase in later}
            for start in range(len(words) - length + 1)
        )


def erased_phrases(phrases: Iterable[str], time: float) -> tuple[ErasedPhrase, ...]:
    return tuple(ErasedPhrase(_digest(words), len(words), time) for words in map(str.split, phrases) if words)


def listening_file(root: Path) -> Path:
    return config_folder() / "conversations" / f"{vault_key(root)}.json"


def listening_files() -> list[Path]:
    return sorted(config_folder().glob("conversations/*.json"))


def listening_of(root: Path) -> Listening:
    return read_record(listening_file(root), Listening) or Listening()


def _digest(words: list[str]) -> str:
    return digest_of(" ".join(words).encode())
