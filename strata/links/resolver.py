"""Which file a link leads to, and whether its heading or block is there, by Obsidian's rules."""

import posixpath
import re
from functools import cached_property, lru_cache
from typing import Literal
from unicodedata import normalize

from msgspec import Struct

from strata.model.note import Entry, Heading
from strata.vault.snapshot import Snapshot, remembered

Fault = Literal["note", "heading", "block"]

_IGNORED_IN_HEADINGS = re.compile(r"[!\"#$%&()*+,./:;<=>?@\[\\\]^`{|}~]")


class ResolvedLink(Struct, frozen=True, array_like=True, gc=False):
    path: str
    line: int
    target: str
    resolved: str | None
    broken: Fault | None
    commented: bool


def folded(name: str) -> str:
    if name.isascii():
        return name.lower()
    return normalize("NFC", name).replace("\u00a0", " ").replace("\u202f", " ").lower()


def bare_name(target: str) -> str:
    """What a path and every link to it have in common."""
    return folded(target.partition("#")[0].rpartition("/")[2]).strip().removesuffix(".md")


@lru_cache(maxsize=4_096)
def heading_key(text: str) -> str:
    return " ".join(_IGNORED_IN_HEADINGS.sub(" ", folded(text)).split())


class Resolver:
    def __init__(self, vault: Snapshot) -> None:
        self._vault = vault
        self._files = sorted([*vault.paths, *vault.disk.listing.attachments])
        self._by_name: dict[str, list[str]] = {}
        """By folded file name: each such file's path."""
        self._anywhere: dict[str, tuple[str | None, Fault | None]] = {}
        """The targets that lead to the same place from every note."""
        self._headings: dict[str, dict[str, list[tuple[int, int]]]] = {}
        """By note and heading: each such heading's position, and its level."""
        for path in self._files:
            self._by_name.setdefault(folded(path.rpartition("/")[2]), []).append(path)

    def links_in(self, source: str, *, only_broken: bool = False) -> list[ResolvedLink]:
        links = []
        for link in self._vault.outline(source).links:
            path, fault = self._anywhere.get(link.target) or self._follow(link.target, source)
            if fault or not only_broken:
                links.append(ResolvedLink(source, link.line, link.target, path, fault, link.commented))
        return links

    def namesakes(self, name: str) -> list[str]:
        """Every file that the last part of a link could name, whatever its folder."""
        _, candidates = self._candidates(folded(name).strip())
        return candidates

    def file(self, name: str, source: str) -> str | None:
        typed = folded(name).strip()
        if not typed:
            return source
        wanted, candidates = self._candidates(typed)
        if not candidates:
            return None
        if len(candidates) == 1 and "/" not in wanted:
            return candidates[0]
        folder = folded(source.rpartition("/")[0])
        if wanted.startswith(("./", "../")):
            wanted = posixpath.normpath(posixpath.join("/", folder, wanted))[1:]
        elif wanted.startswith("/"):
            return self._by_path.get(wanted[1:])
        if exact := self._by_path.get(wanted) or self._by_path.get(f"{folder}/{wanted}"):
            return exact
        # One under the source's own folder wins, and then the shortest path.
        keyed = zip(map(folded, candidates), candidates, strict=True)
        ranked = ((not key.startswith(folder), len(path), path) for key, path in keyed if key.endswith(wanted))
        _, _, best = min(ranked, default=(0, 0, None))
        return best

    def fault(self, path: str, fragment: str) -> Fault | None:
        outline = self._vault.outline(path) if self._vault.exists(path) else None
        steps = [*filter(None, map(str.strip, fragment.split("#")))]
        # On an attachment a fragment is a viewer's option; of an unreadable note nothing is known.
        if not steps or not outline or not outline.digest or not path.lower().endswith(".md"):
            return None
        if steps[-1].startswith("^"):
            return None if steps[-1][1:].lower() in outline.block_ids else "block"
        if steps[-1].startswith("[^"):
            return None
        return None if self._has_chain(path, outline.headings, steps) else "heading"

    def _follow(self, target: str, source: str) -> tuple[str | None, Fault | None]:
        name, _, fragment = target.partition("#")
        may_have_an_extension = "." in name and "." in name.rpartition("/")[2]
        only = self._only_note(f"{name.lower()}.md") if name and not may_have_an_extension else None
        path = only or self.file(name, source)
        fault: Fault | None = None
        if path is None:
            fault = "note"
        elif fragment:
            fault = self.fault(path, fragment)
        if only:
            self._anywhere[target] = path, fault
        return path, fault

    def _only_note(self, key: str) -> str | None:
        """A whole path, or a name that one note has, leaves no tie to break."""
        if "/" in key or len(named := self._by_name.get(key, ())) > 1:
            return self._by_path.get(key)
        return named[0] if named else None

    @cached_property
    def _by_path(self) -> dict[str, str]:
        """By folded path: the first such file. Most links give only a name, and never ask."""
        return {folded(path): path for path in reversed(self._files)}

    def _candidates(self, typed: str) -> tuple[str, list[str]]:
        name = typed.rpartition("/")[2]
        if "." in name and name in self._by_name:
            return typed, self._by_name[name]
        if name + ".md" in self._by_name:
            return typed + ".md", self._by_name[name + ".md"]
        # Whether Obsidian finds a file with no extension is not known, so no alarm is raised.
        return typed, self._by_name.get(name, [])

    def _has_chain(self, path: str, headings: tuple[Heading, ...], steps: list[str]) -> bool:
        """Each step names a heading that comes later, and lies deeper, than the one before."""
        if (by_key := self._headings.get(path)) is None:
            by_key = self._headings[path] = {}
            for position, heading in enumerate(headings):
                by_key.setdefault(heading_key(heading.text), []).append((position, heading.level))
        last_position, last_level = -1, 0
        for step in steps:
            for position, level in by_key.get(heading_key(step), ()):
                if position > last_position and level > last_level:
                    last_position, last_level = position, level
                    break
            else:
                return False
        return True


@remembered
def resolver_of(vault: Snapshot) -> Resolver:
    return Resolver(vault)


@remembered
def links_of(vault: Snapshot) -> list[ResolvedLink]:
    """Those of every note whose links count."""
    links_in = resolver_of(vault).links_in
    return [link for path in vault.authored for link in links_in(path)]


def notes_linked_from(vault: Snapshot, entry: Entry) -> list[str]:
    links = (link for link in vault.note(entry.path).outline.links if entry.start <= link.start < entry.end)
    return [path for link in links if (path := resolver_of(vault).file(link.target.partition("#")[0], entry.path))]
