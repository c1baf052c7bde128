import json

import pytest
from blake3 import blake3

from strata.model import limits
from strata.portable import crypto, pam
from tests.vaults import ARCHIVE, EXPIRED, MEMORY, Vault


@pytest.fixture
def source(vault):
    vault.project(
        core="- Core fact\n  - its child\n\n| Part | Count |\n| - | - |\n| bolt | 4 |\n| nut | 8 |\n",
        status="- Status fact\n",
    )
    vault.memory(
        EXPIRED + "- The locker is by the blue door\n- Salary bands #private\n- Link postgres://app:Vq8madeUpPass@db\n"
    )
    vault.write("30-knowledge/procedures/Release.md", "# Release\n\n1. Tag it\n\n```\nmake release\n```\n")
    for day in ("03-25", "03-28"):
        vault.journal(day, "- The atlas staging database listens on port 5544\n")
    for value, day in (("192.0.2.1", "2026-03-01"), ("192.0.2.77", "2026-03-20")):
        vault.run(f"remember 'The gateway is {value}' --subject gateway", today=day)
    vault.run(f"accept {vault.maintain()['suggestions'][0]['id']}")
    vault.run("forget locker --reason moved")
    return vault


@pytest.fixture
def target(tmp_path):
    vault = Vault(tmp_path / "target")
    vault.run("init")
    return vault


def every_text(vault):
    return {hit["text"] for hit in vault.search("--since 2000-01-01 --limit 999")}


def test_a_round_trip_keeps_every_entry_version_and_withdrawal(source, target):
    source.run("export all.json --private --secrets")
    memory, before = target.read(MEMORY), every_text(target)
    target.run("import all.json")
    assert {"Core fact", "its child", "Salary bands #private"} <= every_text(source)
    assert every_text(source) <= every_text(target) and target.read(MEMORY) == memory
    assert target.run("history gateway").out == source.run("history gateway").out
    assert EXPIRED in target.read(ARCHIVE) and "make release" in target.read("30-knowledge/procedures/Release.md")
    assert "withdrawal" in target.run("remember 'The locker is by the blue door'", code=2).err
    assert [
        target.run("import all.json --json").json["changes"],
        source.run("import all.json --json").json["changes"],
    ] == [[], []]
    target.run("undo")
    assert every_text(target) == before and not (target.root / "20-projects/atlas/dev-status.md").exists()


def test_an_export_follows_the_specification_and_leaves_out_what_it_should(source):
    text = source.run("export").out
    artifact = json.loads(text)

    def address(value):
        return (
            "blake3:"
            + blake3(json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()).hexdigest()
        )

    entries = [entry for component in artifact["components"].values() for entry in component]
    assert artifact["root_hash"] == address(artifact["components"])
    assert all(entry["id"] == address({key: entry[key] for key in entry if key != "id"}) for entry in entries)
    assert [
        len(fact["source_event_ids"]) for fact in artifact["components"]["semantic"] if "5544" in fact["object"]
    ] == [2]
    assert not any(words in text for words in ("Salary", "Vq8", "blue door"))
    assert "Salary" in source.run("export --private").out and "Vq8" in source.run("export --secrets").out


def test_well_formed_is_not_verified(source, home):
    source.run("export plain.json")
    key = source.run("export signed.json --sign --json").json["public_key"]
    (home / ".config/strata/signing-key").unlink()
    trust = [
        source.run(f"import {arguments} --verify --json").json["trust"]
        for arguments in ("plain.json", "signed.json", f"signed.json --key {key}")
    ]
    assert trust == ["well-formed", "well-formed", "verified"]
    assert "signed" in source.run(f"import plain.json --key {key}", code=2).err
    assert "that key" in source.run(f"import signed.json --key {crypto.public_key('00' * 32)}", code=2).err


@pytest.mark.parametrize(
    "fault", ["tampered", "dropped", "truncated", "oversized", "wrong passphrase", "sealed and cut"]
)
def test_a_bad_file_is_a_clear_error_that_changes_nothing(source, target, home, monkeypatch, fault):
    monkeypatch.setenv("STRATA_PASSPHRASE", "right")
    monkeypatch.setattr(crypto, "_ARGON2_BYTES", 2**16)
    source.run("export good" + " --encrypt" * (fault in ("wrong passphrase", "sealed and cut")))
    target.run("import good --verify")
    data = (home / "good").read_bytes()
    if fault == "dropped":
        artifact = json.loads(data)
        artifact["components"]["procedural"].clear()
        data = json.dumps(artifact).encode()
    elif fault == "oversized":
        monkeypatch.setattr(limits, "IMPORT_BYTES", 10)
    elif fault == "wrong passphrase":
        assert b"Core fact" not in data
        monkeypatch.setenv("STRATA_PASSPHRASE", "wrong")
    else:
        data = data.replace(b"Core fact", b"Core fake") if fault == "tampered" else data[:-20]
    (home / "bad").write_bytes(data)
    before = target.tree()
    assert "Nothing was changed" in target.run("import bad", code=2).err and target.tree() == before


def test_another_agents_file_arrives_as_inert_text_and_chooses_no_path(target, home):
    moment = "2026-01-15T08:30:00Z"
    parcel = {"version": 1, "place": "topic", "name": "../00-brain/MEMORY", "markdown": "```\n<% run %>"}
    components = {
        "episodic": [
            pam.item(
                moment, [], timestamp=moment, actor="user:a", observation="Asked ![[x]]", salience=1.0, tags=["q3"]
            )
        ],
        "semantic": [
            pam.item(
                moment, [], subject="Shop", predicate="opens_at", object="nine", confidence=0.9, source_event_ids=[]
            ),
            pam.item(moment, [], strata=parcel),
        ],
        "identity": [
            pam.item(
                moment, [], preferences={"tone": "brief"}, persona={"name": "Bot"}, language="en", policies=["Cite"]
            )
        ],
    }
    artifact = pam.assemble(components, moment, "test")
    (home / "theirs.json").write_text(
        json.dumps({name: getattr(artifact, name) for name in artifact.__struct_fields__})
    )
    memory = target.read(MEMORY)
    target.run("import theirs.json")
    assert target.read(MEMORY) == memory and target.search("nine")[0]["text"] == "Shop opens at: nine"
    assert target.search("--tag q3")[0]["date"] == "2026-01-15" and target.run("links --broken --json").json == []
    assert "% run %" in target.read("30-knowledge/*.md") and "<%" not in target.read("30-knowledge/*.md")


def test_only_new_children_arrive_and_tags_and_code_travel(vault, target):
    servers = "---\ntags: [infra]\n---\n- Servers\n  - web1 in Dublin\n  - db1 runs in the Paris rack\n"
    vault.write("30-knowledge/hosts.md", servers + "\nRestart with:\n\n```\nmake restart\n```\n")
    vault.write("30-knowledge/procedures/p.md", "1. Log in\n\n## Root #private\n\n```\nssh capybara\n```\n")
    vault.run("export one.json")
    target.run("import one.json")
    target.run("forget Paris")
    vault.replace("30-knowledge/hosts.md", "  - web1", "  - web2 in Cork\n  - web1")
    assert "capybara" not in vault.run("export").out and "capybara" in vault.run("export --private").out
    vault.run("export two.json")
    target.run("import two.json")
    text = target.read("30-knowledge/hosts.md")
    assert "- Servers\n  - web1 in Dublin\n  - web2 in Cork\n" in text and text.count("Servers") == 1
    assert "make restart" in text and "Paris" not in text and target.search("web2 --tag infra")


def test_code_under_a_heading_travels_once_and_a_suspected_password_only_if_asked(vault, tmp_path):
    vault.memory("- The router takes the password Tr0ub-heron-71 now\n\n## Build\n\n```\nmake fast\n```\n")
    file, other = tmp_path / "memory.json", Vault(tmp_path / "other").healthy()
    vault.run(f"export {file}")
    vault.run(f"export {tmp_path / 'all.json'} --secrets")
    assert "heron" not in file.read_text() and "heron" in (tmp_path / "all.json").read_text()
    for target in (other, other, vault):
        target.run(f"import {file}")
    assert other.read("30-knowledge/*.md").count("make fast") == 1 and "make fast" not in vault.read(
        "30-knowledge/*.md"
    )
