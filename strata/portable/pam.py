"""The artifact: content-addressed entries, a root hash, and the checks that both must pass."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import Any

import cbor2
import msgspec
from blake3 import blake3

from strata.model.errors import StrataError

VERSION = "1.0"
MOST_ENTRIES = {"episodic": 100_000, "semantic": 50_000, "procedural": 10_000, "working": 1_000, "identity": 100}

Item = dict[str, Any]
Components = dict[str, list[Item]]


class Artifact(msgspec.Struct):
    pam_version: str
    schema_version: str
    created_at: str
    source_agent: dict[str, Any]
    root_hash: str
    components: Components
    signature: str | None = ""
    capability_tokens: list[Any] = []


class _Common(msgspec.Struct):
    id: str
    created_at: str
    parent_ids: list[str] = []


def address(value: object) -> str:
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return f"blake3:{blake3(canonical.encode()).hexdigest()}"


def item(created_at: str, parents: list[str], **fields: object) -> Item:
    content = {"parent_ids": parents, "created_at": created_at, "version": VERSION, "schema_version": VERSION, **fields}
    return {"id": address(content), **content}


def assemble(components: Components, created_at: str, release: str) -> Artifact:
    complete = {name: components.get(name, []) for name in MOST_ENTRIES}
    complete["episodic"].sort(key=lambda event: (event["timestamp"], event["id"]))
    _require_within_limits(complete)
    if not any(complete.values()):
        raise StrataError("There is no entry to export.")
    agent = {"name": "strata", "model_family": "none", "runtime": f"strata-v{release}", "version": release}
    return Artifact(VERSION, VERSION, created_at, agent, address(complete), complete)


def read(document: Any) -> Artifact:
    """A well-formed artifact: whole, and consistent with itself. Who made it is another question."""
    with refusing_the_unsound():
        artifact = msgspec.convert(document, Artifact)
        _require_consistent(artifact)
    return artifact


def document_in(data: bytes) -> Any:
    """The SDK can also write CBOR, whose first byte says that a map follows."""
    with refusing_the_unsound():
        if b"\xa0" <= data[:1] <= b"\xbf":
            return cbor2.loads(data)
        return json.loads(data, object_pairs_hook=_without_duplicates)


@contextmanager
def refusing_the_unsound() -> Iterator[None]:
    try:
        yield
    except (json.JSONDecodeError, cbor2.CBORError, UnicodeError, RecursionError):
        raise _unsound("it is cut short, or is not JSON") from None
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise _unsound(str(error)) from None


def _unsound(cause: str) -> StrataError:
    return StrataError(f"This is not a sound PAM v1 file: {cause}. Nothing was changed.")


def require_known_and_within_limits(artifact: Artifact) -> None:
    if not all(re.fullmatch(r"1\.\d+", version) for version in (artifact.pam_version, artifact.schema_version)):
        raise ValueError("its version is not 1.x; upgrade Strata")
    _require_within_limits(artifact.components)


def _require_consistent(artifact: Artifact) -> None:
    require_known_and_within_limits(artifact)
    parents = {}
    for entry in chain.from_iterable(artifact.components.values()):
        common = msgspec.convert(entry, _Common)
        if not _is_addressed({key: value for key, value in entry.items() if key != "id"}, common.id):
            raise ValueError("an entry does not match its id, so the file was altered")
        parents[common.id] = common.parent_ids
    if not _is_addressed(artifact.components, artifact.root_hash):
        raise ValueError("its root hash does not match, so the file was altered")
    if any(parent not in parents for sources in parents.values() for parent in sources):
        raise ValueError("an entry names a source that is not in it")
    try:
        TopologicalSorter(parents).prepare()
    except CycleError:
        raise ValueError("its entries are each other's sources") from None


def _is_addressed(value: object, claimed: str) -> bool:
    # The specification's text hashes `1.0` as `1`; its own sample code does not.
    # The schemas leave the prefix off an id.
    claimed = f"blake3:{claimed.removeprefix('blake3:')}"
    return address(value) == claimed or address(_with_whole_numbers(value)) == claimed


def _with_whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_whole_numbers(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_with_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _require_within_limits(components: Components) -> None:
    for name, most in MOST_ENTRIES.items():
        if len(components.get(name, ())) > most:
            raise StrataError(f"PAM allows at most {most:,} {name} entries, and there are more. Nothing was changed.")


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("an object has one key twice")
    return members
