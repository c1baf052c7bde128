"""The form of PAM's Python SDK, which differs from the specification's in its layout, its fields and its hashes."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import msgspec
from blake3 import blake3

from strata.markdown.asides import words_of_code
from strata.markdown.entries import read_note
from strata.markdown.quoting import plain
from strata.markdown.tags import without_a_hosts_scores
from strata.model.errors import StrataError
from strata.model.note import Form
from strata.portable import pam

MOST_BYTES = 50 * 2**20
"""That the SDK loads."""

_TASKS = {" ": "To do: ", "x": "Done: ", "X": "Done: "}
_CODE = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,}).*?^[ \t]*\1")
_COMMON: pam.Item = {"parent_ids": [], "created_at": "", "tags": [], "schema_version": "1.0"}
# It refuses any other field, and hashes an entry with these defaults filled in.
_FIELDS: dict[str, pam.Item] = {
    "episodic": {"timestamp": "", "actor": "", "observation": "", "salience": 0.5, "event_type": "observation"},
    "semantic": {"subject": "", "predicate": "", "object": "", "confidence": 0.5, "source_event_ids": []},
    "procedural": {
        "name": "",
        "description": "",
        "parameters": [],
        "body": "",
        "language": "natural",
        "preconditions": [],
        "usage_count": 0,
        "last_used": None,
    },
    "working": {"goals": [], "subgoals": [], "scratch": "", "pending_actions": []},
    "identity": {"preferences": {}, "persona": "", "language": "en", "policies": [], "custom_instructions": ""},
}


def is_one(document: Any) -> bool:
    return isinstance(document, dict) and "components" not in document and not _FIELDS.keys().isdisjoint(document)


def converted(artifact: pam.Artifact) -> pam.Artifact:
    """It has no way to say that a thing no longer holds, so what is archived or withdrawn stays out."""
    new_ids: dict[str, str] = {}
    components = {name: list(_entries(name, artifact.components[name], new_ids)) for name in _FIELDS}
    if not any(components.values()):
        raise StrataError("There is no current entry to export.")
    return msgspec.structs.replace(artifact, components=components, root_hash=_root_hash(components))


def document_of(artifact: pam.Artifact) -> dict[str, Any]:
    document = {name: value for name, value in msgspec.structs.asdict(artifact).items() if name != "components"}
    return document | artifact.components | {"signature": (artifact.signature or "").removeprefix("ed25519:")}


def read(document: dict[str, Any]) -> pam.Artifact:
    """The SDK only works the root hash out when it signs."""
    with pam.refusing_the_unsound():
        components = {name: document.get(name, []) for name in _FIELDS}
        usual = {"pam_version": pam.VERSION, "schema_version": pam.VERSION, "created_at": "", "root_hash": ""}
        artifact = msgspec.convert(usual | document | {"components": components}, pam.Artifact)
        pam.require_known_and_within_limits(artifact)
        for name, entries in artifact.components.items():
            for entry in entries:
                content = _filled_in(name, entry)
                if (entry.get("id") or _address(content)) != _address(content) or entry.keys() - {"id", *content}:
                    raise ValueError("an entry does not match its id, so the file was altered")
                entry.update(content, id=_address(content))
        if (artifact.root_hash or artifact.signature) and artifact.root_hash != _root_hash(artifact.components):
            raise ValueError("its root hash does not match, so the file was altered")
    return artifact


def _entries(name: str, entries: list[pam.Item], new_ids: dict[str, str]) -> Iterator[pam.Item]:
    for entry, lead_in in zip(entries, _lead_ins([entry["strata"] for entry in entries]), strict=True):
        own = entry["strata"]
        if own["archived"] or own["withdrawal"]:
            continue
        content = _filled_in(name, entry)
        for key in content.keys() & {"parent_ids", "source_event_ids"}:
            content[key] = [new_ids[source] for source in content[key] if source in new_ids]
        content |= dict.fromkeys(content.keys() & {"observation", "object"}, lead_in + _in_plain_words(own["markdown"]))
        if _holds_private_text(own):
            content["tags"] = sorted({*content["tags"], "private"})
        new_ids[entry["id"]] = _address(content)
        yield {"id": new_ids[entry["id"]], **content}


def _lead_ins(every: list[dict[str, Any]]) -> Iterator[str]:
    """`make wipe` must not come without `Never run these:`."""
    lead_in, place = "", None
    for own in every:
        if (own["name"], own["headings"]) != place or own["kind"] == Form.PARAGRAPH:
            lead_in, place = "", (own["name"], own["headings"])
        yield lead_in
        words = _in_plain_words(own["markdown"]) if own["kind"] == Form.PARAGRAPH else ""
        lead_in = f"{words} " if words.endswith((":", "：")) else lead_in


def _in_plain_words(markdown: str) -> str:
    """With its check boxes and its code."""
    markdown = textwrap.dedent(markdown)
    entries = read_note("", markdown.encode()).entries
    texts = (_TASKS.get(entry.task, "") + plain(without_a_hosts_scores(entry.text)) for entry in entries)
    return " ".join(["; ".join(texts), *(words_of_code(code[0]) for code in _CODE.finditer(markdown))]).strip()


def _holds_private_text(own: dict[str, Any]) -> bool:
    """Its marks do not survive, so any part makes all of it private."""
    is_tagged = "private" in own["properties"].get("tags", ())
    return bool(own["private"] or is_tagged or read_note("", textwrap.dedent(own["markdown"]).encode()).private)


def _filled_in(name: str, entry: pam.Item) -> pam.Item:
    content: pam.Item = {key: entry.get(key, default) for key, default in (_COMMON | _FIELDS[name]).items()}
    return content | {key: float(content[key]) for key in content.keys() & {"salience", "confidence"}}


def _root_hash(components: pam.Components) -> str:
    return _address(sorted(entry["id"] for entries in components.values() for entry in entries))


def _address(value: object) -> str:
    return f"blake3:{blake3(json.dumps(value, sort_keys=True, separators=(',', ':')).encode()).hexdigest()}"
