"""What a broken link probably meant."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from strata.links.renames import NOT_A_LETTER, letters_of, moved_notes
from strata.links.resolver import ResolvedLink, folded, resolver_of
from strata.vault.layout import Role
from strata.vault.snapshot import Snapshot

_DIGITS = re.compile(r"\d+")
_NAME_LIKENESS = 0.85
_FRAGMENT_LIKENESS = 0.7
_MOST_FRAGMENTS_TRIED = 500


class Guess(NamedTuple):
    path: str
    fragment: str
    certain: bool
    why: str

    @property
    def target(self) -> str:
        name = self.path.removesuffix(".md")
        return f"{name}#{self.fragment}" if self.fragment else name


class Guesser:
    def __init__(self, vault: Snapshot, link_targets: Mapping[str, str]) -> None:
        """`link_targets` has the digests of the notes that links led to at the last run."""
        self._moved = moved_notes(vault, link_targets)
        self._vault = vault
        self._for_name: dict[str, Guess | None] = {}

    def guess(self, link: ResolvedLink) -> Guess | None:
        name, _, fragment = link.target.partition("#")
        if link.resolved and link.commented and " " in fragment:
            return None
        if link.resolved:
            guess_fragment = self._block if link.broken == "block" else self._heading
            return guess_fragment(link.resolved, fragment)
        if name.startswith("."):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), name))
        if name not in self._for_name:
            self._for_name[name] = self._note(name.strip(" /"))
        guess = self._for_name[name]
        if not guess or not fragment:
            return guess
        fault = resolver_of(self._vault).fault(guess.path, fragment)
        if fault == "heading" and (heading := self._heading(guess.path, fragment)):
            return guess._replace(fragment=heading.fragment, certain=guess.certain and heading.certain)
        return guess._replace(fragment=fragment, certain=guess.certain and not fault)

    def _note(self, name: str) -> Guess | None:
        key = folded(name).removesuffix(".md")
        if len(moved := self._moved.get(key, [])) == 1 and moved[0]:
            return Guess(moved[0], "", True, "the same note, renamed or moved")
        if named := self._aliases.get(key):
            return Guess(named[0], "", len(named) == 1, "it has this alias")
        if namesakes := resolver_of(self._vault).namesakes(name):
            # Of many notes called README, none is likelier than another.
            return Guess(namesakes[0], "", False, "the same name in another folder") if len(namesakes) == 1 else None
        alike = self._alike(letters_of(key.rpartition("/")[2]))
        return Guess(alike, "", False, "a similar name") if alike else None

    def _heading(self, path: str, fragment: str) -> Guess | None:
        texts = [heading.text for heading in self._vault.outlines[path].headings]
        if " " not in fragment and (slugged := [text for text in texts if folded(fragment) in _slugs(text)]):
            return Guess(path, slugged[0], len(slugged) == 1, "the link is a slug of this heading")
        by_letters = {letters_of(text): text for text in texts[:_MOST_FRAGMENTS_TRIED]}
        closest = _closest(letters_of(fragment.rpartition("#")[2]), list(by_letters), _FRAGMENT_LIKENESS)
        return Guess(path, by_letters[closest], False, "a similar heading") if closest else None

    def _block(self, path: str, fragment: str) -> Guess | None:
        name = fragment.rpartition("^")[2].lower()
        if holder := self._block_holders.get(name):
            return Guess(holder, f"^{name}", False, "it holds a block with this id")
        closest = _closest(name, list(self._vault.outlines[path].block_ids[:_MOST_FRAGMENTS_TRIED]), _FRAGMENT_LIKENESS)
        return Guess(path, f"^{closest}", False, "a similar id") if closest else None

    def _alike(self, letters: str) -> str | None:
        """A typo leaves the start or the end of a name as it was, so only its neighbours in two orders are tried."""
        forwards, backwards = self._sorted_names
        here, there = bisect_left(forwards, letters), bisect_left(backwards, letters[::-1])
        near = forwards[max(0, here - 2) : here + 2] + [name[::-1] for name in backwards[max(0, there - 2) : there + 2]]
        # Another date or version is another note, not a typo.
        numbers = _DIGITS.findall(letters)
        closest = _closest(letters, [name for name in near if _DIGITS.findall(name) == numbers], _NAME_LIKENESS)
        return self._names[closest] if closest else None

    @cached_property
    def _names(self) -> dict[str, str]:
        files = [*self._vault.disk.listing.attachments, *self._vault.authored]
        return {letters_of(path.rpartition("/")[2].removesuffix(".md")): path for path in sorted(files, reverse=True)}

    @cached_property
    def _sorted_names(self) -> tuple[list[str], list[str]]:
        return sorted(self._names), sorted(name[::-1] for name in self._names)

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        aliases: dict[str, list[str]] = {}
        outlines = self._vault.outlines
        for path in self._vault.authored:
            for alias in outlines[path].aliases:
                holders = aliases.setdefault(folded(alias).strip(), [])
                if path not in holders[-1:]:
                    holders.append(path)
        return aliases

    @cached_property
    def _block_holders(self) -> dict[str, str]:
        vault = self._vault
        return {
            name: path
            for path in [*vault.paths_of(Role.ARCHIVE), *vault.authored]
            for name in vault.outlines[path].block_ids
        }


def _slugs(heading: str) -> set[str]:
    """As GitHub makes one, and as most other tools do."""
    text = folded(heading)
    return {re.sub(r"[^\w\- ]", "", text).replace(" ", "-"), NOT_A_LETTER.sub("-", text).strip("-")}


def _closest(word: str, choices: list[str], likeness: float) -> str | None:
    if word in choices:
        return word or None
    close = [choice for choice in choices if choice[:1] == word[:1] or choice[-2:] == word[-2:]]
    if not close or not word:
        return None
    best = get_close_matches(word, close, n=1, cutoff=likeness)
    return best[0] if best else None
