"""The rules here are the SDK's: which fields it takes, and how it hashes and signs."""

import json
from base64 import b64encode

import cbor2
import pytest
from blake3 import blake3
from nacl.signing import VerifyKey

from tests.vaults import EXPIRED, Vault

COMMON = {"id", "parent_ids", "created_at", "tags", "schema_version"}
FIELDS = {
    "episodic": {"timestamp", "actor", "observation", "salience", "event_type"},
    "semantic": {"subject", "predicate", "object", "confidence", "source_event_ids"},
    "procedural": {
        "name",
        "description",
        "parameters",
        "body",
        "language",
        "preconditions",
        "usage_count",
        "last_used",
    },
}
THEIRS = {
    "source_agent": {"name": "a", "model_family": "b", "runtime": "c"},
    "root_hash": "",
    "episodic": [{"timestamp": "2026-01-15T10:00:00.5+00:00", "observation": "Met in Zürich", "salience": 1}],
    "working": [{"goals": ["Find a café"], "subgoals": [{"goal": "Ask around"}], "scratch": "Twenty at most"}],
    "identity": [{"persona": "A helper", "preferences": {"tone": "brief"}, "custom_instructions": "Cite"}],
}


def hashed(value):
    return "blake3:" + blake3(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@pytest.fixture
def source(vault):
    vault.memory(f"{EXPIRED}- The café opens at nine\n- The locker is blue\n- Pay is nine #private\n")
    vault.write("30-knowledge/procedures/Ship.md", "1. Tag it\n")
    vault.run("remember 'The gateway is 192.0.2.1' --subject gateway", today="2026-03-01")
    vault.run("remember 'The gateway is 192.0.2.7' --subject gateway")
    vault.maintain()
    vault.run("forget locker")
    return vault


@pytest.fixture
def target(tmp_path):
    return Vault(tmp_path / "target").healthy()


def test_it_has_the_sdks_fields_hashes_and_signature_and_only_what_holds(source, home):
    key = source.run("export out.pam --format pam-sdk --sign --json").json["public_key"]
    text = (home / "out.pam").read_text()
    document = json.loads(text)
    for name, fields in FIELDS.items():
        assert document[name] and all(set(entry) == COMMON | fields for entry in document[name])
    entries = [entry for name in FIELDS for entry in document[name]]
    assert all(entry["id"] == hashed({key: entry[key] for key in entry if key != "id"}) for entry in entries)
    assert document["root_hash"] == hashed(sorted(entry["id"] for entry in entries)) and "components" not in document
    VerifyKey(bytes.fromhex(key)).verify(document["root_hash"].encode(), bytes.fromhex(document["signature"]))
    assert "192.0.2.7" in text and not any(words in text for words in ("192.0.2.1", "kafka", "withdrawal", "Pay"))


def test_it_is_imported_again_and_what_is_private_stays_so(source, target, home):
    source.run("export out.pam --format pam-sdk --sign --private")
    assert "verified" in target.run("import out.pam").out
    assert target.search("café")[0]["text"] == "The café opens at nine"
    assert target.search("pay") and "Pay" not in target.run("context").out
    (home / "bad.pam").write_text((home / "out.pam").read_text().replace("nine", "ten"))
    assert "altered" in target.run("import bad.pam", code=2).err


@pytest.mark.parametrize("encode", [lambda value: json.dumps(value).encode(), cbor2.dumps])
def test_each_kind_of_the_sdks_entries_arrives(target, home, encode):
    (home / "theirs.pam").write_bytes(encode(THEIRS))
    target.run("import theirs.pam")
    text = target.read("**/*.md")
    assert all(words in text for words in ("Zürich", "café", "Ask around", "Twenty", "A helper", "tone: brief", "Cite"))


@pytest.mark.parametrize("change", [{"episodic": 7}, {"episodic": [{"salience": "x"}]}, {"signature": "00"}])
def test_an_unsound_one_is_refused(target, home, change):
    (home / "theirs.pam").write_text(json.dumps(THEIRS | change))
    assert "Nothing was changed" in target.run("import theirs.pam", code=2).err


def test_the_usual_form_has_the_fields_that_the_schemas_require_and_takes_their_signature(source, home):
    artifact = source.run("export --sign").json
    episode, procedure = (artifact["components"][name][0] for name in ("episodic", "procedural"))
    assert artifact["source_agent"]["version"] and {"event_type", "schema_version", "version"} <= set(episode)
    assert {"description", "language", "parameters", "params"} <= set(procedure)
    signature = b64encode(bytes.fromhex(artifact["signature"].removeprefix("ed25519:"))).decode()
    (home / "in.json").write_text(json.dumps(artifact | {"signature": f"ed25519:{signature}"}))
    assert "is verified" in source.run("import in.json --verify").out


@pytest.mark.parametrize("form", ["pam", "pam-sdk"])
def test_no_part_that_was_private_arrives_as_public(vault, target, form):
    vault.memory("- Clients\n  - okapi one #private\n")
    vault.write("30-knowledge/procedures/a.md", "---\nprivate: true\n---\n1. okapi two\n")
    vault.write("30-knowledge/procedures/b.md", "1. Log in\n\n## Mine #private\n\n1. okapi three\n")
    vault.run(f"export out.pam --format {form} --private")
    target.run("import out.pam")
    assert target.search("okapi --count") == 3 and "okapi" not in target.run("export").out


def test_a_value_is_left_out_as_soon_as_it_is_superseded(vault):
    vault.memory("- Gateways\n  - The old one [status:: superseded]\n")
    for value in ("192.0.2.1", "192.0.2.7"):
        vault.run(f"remember {value} --subject gateway")
    result = vault.run("export --format pam-sdk")
    assert "2.7" in result.out and "2.1" not in result.out and "old one" not in result.out
    assert "Left out 2 outdated entries" in result.err


def test_an_entry_keeps_its_lead_in_its_check_box_and_its_code(vault):
    vault.memory(
        "Never run these:\n\n- make wipe\n\n## Work\n\n- [ ] Renew\n- [x] Pay\n\n"
        "Install with:\n\n```sh\nnpm i kite\n```\n"
    )
    said = {entry["object"] for entry in vault.run("export --format pam-sdk").json["semantic"]}
    assert {"Never run these: make wipe", "To do: Renew", "Done: Pay", "Install with: `npm i kite`"} <= said
