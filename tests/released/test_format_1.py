"""What release 0.1.0 stored opens whole. That release wrote the fixtures, so they are never edited or made anew."""

import json
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.vaults import ARCHIVE, CORE, EXPIRED, FRESH, HEAD, INBOX, MEMORY, REPOSITORY, STATUS, Vault, program

FORMAT_1 = REPOSITORY / "tests/fixtures/format-1"
EXTRAS = REPOSITORY / "tests/fixtures/format-1-extras"
ANSWERS = yaml.safe_load(Path(__file__).with_name("format_1_answers.yaml").read_text())

GENERAL = "30-knowledge/general.md"
CACHE = "- **Old cache**: uses memcached [last_used: 2026-01-02]\n"
LOCKER = "- Locker: by the blue door\n"


def copy(fixture, vault):
    """A clone keeps no file times, and an unfinished run is filed under its machine's name."""
    machine = re.sub(r"[^\w-]", "_", socket.gethostname().partition(".")[0].lower())
    for path, data in Vault(fixture).tree().items():
        vault.write(path.replace("/HOST/", f"/{machine}/"), data, modified="2026-03-30")
    return vault


def changes(result, kind):
    return [change["text"] for change in result["changes"] if change["kind"] == kind]


# A vault after seven runs


@pytest.fixture
def stored(empty):
    return copy(FORMAT_1, empty)


@pytest.fixture(params=["as stored", "after a new run"])
def opened(request, stored):
    if request.param == "after a new run":
        stored.maintain()
    return stored


def without_additions(value, released):
    if isinstance(value, dict) and isinstance(released, dict):
        return {key: without_additions(value[key], released[key]) for key in released if key in value}
    if isinstance(value, list) and isinstance(released, list) and len(value) == len(released):
        return [without_additions(item, old) for item, old in zip(value, released, strict=True)]
    return value


CONTEXT = "context --project atlas"


def test_the_context_has_each_heading_and_fact_that_the_release_gave(stored):
    text = stored.run(CONTEXT).out
    lines = ANSWERS[CONTEXT]["text"].splitlines()
    given = [line.removeprefix("- ") for line in lines if line.startswith(("# ", "## ", "- ")) and "[[" not in line]
    assert len(given) == 7 and all(line in text for line in given)


@pytest.mark.parametrize("command", [command for command in ANSWERS if command != CONTEXT])
def test_it_gives_what_the_release_gave(stored, command):
    before = stored.tree()
    answer = stored.run(f"{command} --json", code=1 if command == "check" else 0).json
    assert without_additions(answer, ANSWERS[command]) == ANSWERS[command]
    assert stored.tree() == before


def test_a_new_run_changes_no_memory_and_adds_to_the_log(stored):
    kept = [MEMORY, GENERAL, STATUS, CORE, ARCHIVE, "00-brain/verdicts.md", "00-brain/withdrawals.md"]
    before, log = [stored.read(pattern) for pattern in kept], stored.read("00-brain/log.md")
    assert [(change["kind"], change["text"]) for change in stored.maintain()["changes"]] == [
        ("summarised", "2026-03-30")
    ]
    assert [stored.read(pattern) for pattern in kept] == before
    assert stored.read("00-brain/log.md").startswith(log + "- 2026-03-31")
    assert "**New:**" not in stored.read("10-journal/maintenance/2026-03-31.md")


@pytest.mark.parametrize("entry", ["a319b3fc09", "'Radio chosen'"])
def test_the_lost_anchor_is_reported_until_it_is_restored(opened, entry):
    assert opened.codes() == ["anchor-lost"]
    opened.run(f"restore {entry}")
    radio = "- **Radio chosen**: LoRa; Wi-Fi does not reach the shed.\n"
    assert opened.read(MEMORY) == HEAD.replace("layout.\n", "layout.\n" + radio)
    assert opened.maintain()["ok"]


@pytest.mark.parametrize(("entry", "line"), [("3281d85cdf", EXPIRED), ("memcached", CACHE)])
def test_an_archived_entry_is_restored(opened, entry, line):
    assert line in opened.read(ARCHIVE)
    opened.run(f"restore {entry}")
    assert opened.read(MEMORY) == HEAD + re.sub(r"2026-01-\d\d", "2026-03-31", line)
    assert line not in opened.read(ARCHIVE)


def test_the_withdrawal_holds_until_it_is_reinstated(opened):
    assert "w016adcfd" in opened.run("remember 'Locker: by the blue door'", code=2).err
    opened.run("reinstate w016adcfd")
    assert opened.read(MEMORY) == HEAD + LOCKER
    assert [hit["path"] for hit in opened.search("locker")] == [MEMORY]


def test_the_rejection_holds_until_its_line_is_deleted(opened):
    assert opened.suggestions() == []
    assert "rejected on 2026-03-29" in opened.run("review --explain 'bank statements'").out
    opened.write("00-brain/verdicts.md", opened.read("00-brain/verdicts.md").partition("- 2026-03-29")[0])
    assert [suggestion["id"] for suggestion in opened.suggestions()] == ["acf83d2d"]


def test_a_new_value_supersedes_the_stored_one(opened):
    opened.run("remember 192.0.2.9 --subject office:gateway")
    opened.maintain()
    versions = opened.run("history office:gateway --json").json
    assert [(version["text"], version["valid_to"]) for version in versions] == [
        ("192.0.2.1", "2026-03-27"),
        ("192.0.2.254", "2026-03-31"),
        ("192.0.2.9", None),
    ]


def test_every_run_is_undone_newest_first(opened):
    def undo(run):
        assert set(changes(opened.run("undo --json").json, "undone")) == {f"run {run}"}

    undo("7-37f0")
    assert opened.read(MEMORY) == HEAD + EXPIRED and "kafka" not in opened.read(ARCHIVE)
    undo("6-2855")
    assert [suggestion["id"] for suggestion in opened.suggestions()] == ["acf83d2d"]
    undo("5-aaf2")
    assert "192.0.2.254" in opened.read(INBOX) and "192.0.2.254" not in opened.read(GENERAL)
    assert opened.read(GENERAL).endswith("[source:: cli] ^m1a2acca515271\n")
    undo("4-8328")
    assert opened.read(MEMORY) == HEAD + LOCKER + EXPIRED and opened.search("locker")
    undo("3-4ead")
    assert opened.read(INBOX) == "# Inbox\n\n"
    undo("2-eff6")
    assert opened.read(MEMORY) == HEAD + CACHE + LOCKER + EXPIRED
    assert "192.0.2.1 " in opened.read(INBOX) and opened.read(GENERAL) == opened.read(ARCHIVE) == ""
    undo("1-5905")
    assert opened.read(INBOX) == ""
    assert "nothing to undo" in opened.run("undo", code=2).err


def test_a_note_that_was_renamed_is_known_by_its_stored_digest(stored):
    (stored.root / CORE).rename(stored.root / "20-projects/atlas/Settled.md")
    [link] = stored.run("links --broken --json", code=1).json
    assert (link["meant"], link["certain"]) == ("20-projects/atlas/Settled", True)


def test_the_seals_of_summaries_and_reports_still_say_that_nobody_wrote_there(stored):
    stored.journal("03-29", "- Decided to hire a designer\n")
    stored.maintain()
    assert "designer" in stored.read("10-journal/summary/2026-03-29.md")
    assert changes(stored.maintain("2026-05-30"), "pruned") == ["2026-03-26", "2026-03-29", "2026-03-30"]


# A state with uses, first sightings and a proposal. After its last run came a `touch`, a tick and a cross.


@pytest.fixture
def state(empty):
    return copy(EXTRAS / "state", empty)


def test_uses_in_the_state_and_in_a_later_run_count(state):
    result = state.maintain()
    assert (changes(result, "renewed"), result["archived_count"]) == (["Backup window"], 0)
    assert "after midnight [last_used: 2026-03-30]\n" in state.read(MEMORY)
    assert re.search(r"(?m)^- Build command, .*: 2 days$", state.read("00-brain/index.md"))


def test_an_entry_rises_thirty_days_after_it_was_first_seen(state):
    def rising(suggestions):
        return [suggestion["text"] for suggestion in suggestions if suggestion["to"] == "L2"]

    assert rising(state.suggestions("2026-03-30")) == []
    radio = ["**Radio module**: verified to be the QX7"]
    assert rising(state.suggestions()) == rising(state.maintain()["suggestions"]) == radio


def test_a_models_proposal_is_still_offered(state):
    [proposed] = (one for one in state.suggestions() if one["text"] == "Invoices need a purchase order")
    state.maintain()
    state.run(f"accept {proposed['id']}")
    assert "- Invoices need a purchase order" in state.read(STATUS)


def test_the_marks_in_the_review_note_are_acted_on(state):
    verdicts = {(change["kind"], change["id"]) for change in state.maintain()["changes"]}
    assert verdicts >= {("accepted", "092e87ef"), ("rejected", "94ce0fe5")}
    assert "released version 2.0" in state.read(STATUS) and "billing page" not in state.read(STATUS)


# Runs that were killed


def test_a_run_that_was_cut_short_is_finished_and_can_be_undone(empty):
    """MEMORY.md was exchanged, and a line then written to its old file. The new dev-status was only staged."""
    vault = copy(EXTRAS / "cut-short", empty)
    [intent] = vault.root.glob(".strata/local/machines/*/intent.json")
    run = json.loads(intent.read_text())["run"]["id"]
    assert CACHE in vault.read(STATUS) and CACHE in vault.read(ARCHIVE)
    result = vault.maintain()
    assert (result["findings"], result["archived_count"], intent.exists()) == ([], 0, False)
    assert vault.read(MEMORY) == HEAD + FRESH + "- Written late\n" and CACHE not in vault.read(STATUS)
    assert (vault.read(ARCHIVE).count(EXPIRED), vault.read(ARCHIVE).count(CACHE)) == (1, 1)
    vault.run(f"undo {run}")
    assert vault.read(MEMORY) == HEAD + EXPIRED + FRESH + "- Written late\n"
    assert CACHE in vault.read(STATUS) and vault.read(ARCHIVE) == ""


def test_an_erasure_that_was_cut_short_is_finished(empty):
    def holders():
        return [path for path, data in vault.tree().items() if b"zanzibar" in data]

    vault = copy(EXTRAS / "erasing", empty)
    name = json.loads(vault.read(".strata/local/machines/*/erasure.json"))["id"]
    assert {Path(path).suffix for path in holders()} == {".md", ".json", ".held"}
    vault.maintain()
    assert holders() == [] and f"**erased** `{name}`" in vault.read("00-brain/erasures.md")
    assert vault.read("10-journal/2026-03-30.md") == "- Kept this line\n"
    vault.run("undo")
    assert vault.read(MEMORY) == HEAD + EXPIRED + FRESH


# A home folder after `connect claude`, `connect codex --project atlas` and `connect claude --block --in ~/code`

HOME = json.loads((EXTRAS / "connected-home.json").read_text())


@pytest.fixture
def connected(vault, home, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    vault.project(core="- Billing uses postgres\n")
    for path, text in HOME["after"].items():
        for placeholder, value in (("@HOME@", home), ("@VAULT@", vault.root), ("@PYTHON@", python)):
            text = text.replace(placeholder, str(value))
        Vault(home).write(path, text)
    return Vault(home)


@pytest.fixture
def vault(tmp_path):
    """With no space in its path, which the hook's command would have had to quote."""
    return Vault(tmp_path / "vault").healthy()


def test_the_stored_hook_still_runs(connected):
    [hook] = json.loads(connected.read(".claude/settings.json"))["hooks"]["SessionStart"][0]["hooks"]
    assert "Landscape only" in subprocess.run(hook["command"], shell=True, capture_output=True, text=True).stdout


def test_the_stored_blocks_are_refreshed(vault, connected):
    vault.append(MEMORY, "- Lunch is at noon\n")
    vault.append(CORE, "- Invoices are monthly\n")
    vault.maintain()
    codex, claude = connected.read(".codex/AGENTS.md"), connected.read("code/CLAUDE.md")
    assert codex.startswith("# Mine\n\nBe brief.\n\n<!-- strata:begin") and codex.count("strata:begin") == 1
    assert "Lunch is at noon" in codex and "Invoices are monthly" in codex
    assert "Lunch is at noon" in claude and "Invoices are monthly" not in claude


@pytest.mark.parametrize("first", [[], ["maintain"], ["connect claude", "connect codex --project atlas"]])
def test_the_stored_connections_are_removed_to_the_byte(vault, connected, first):
    vault.append(MEMORY, "- Lunch is at noon\n")
    for command in [*first, "connect claude --remove", "connect codex --remove", "connect claude --remove --in code"]:
        vault.run(command)
    left = {path: data.decode() for path, data in connected.tree().items() if not path.startswith(".cache")}
    assert left == HOME["before"]


def test_units_that_the_release_installed_are_found_by_their_names(vault, home, monkeypatch):
    program(monkeypatch, "systemctl")
    units = Vault(home / ".config/systemd/user")
    for ending in (".service", "-once.service", "-once.timer"):
        units.write(f"strata-my-vault-d3f753a3{ending}", "[Unit]\n")
    vault.run("service uninstall --vault '/nowhere/my vault'")
    assert units.tree() == {}


# One vault, exported three ways. The signing key is 32 bytes of 0x11.

EXPORTS = EXTRAS / "exports"
PUBLIC_KEY = "d04ab232742bb4ab3a1368bd4615e4e6d0224ab71a016baf8520a332c9778737"


@pytest.mark.parametrize("name", ["plain.json", "signed.json", "sealed.bin"])
def test_an_export_is_imported_whole(empty, monkeypatch, name):
    monkeypatch.setenv("STRATA_PASSPHRASE", "open sesame")
    empty.run("init")
    empty.run(f"import '{EXPORTS / name}'")
    assert "- Billing uses postgres\n  - on one server\n" in empty.read(CORE) and "导入器读取表格文件" in empty.read(
        STATUS
    )
    assert "Landscape only" in empty.read("30-knowledge/Imported memory.md") and EXPIRED in empty.read(ARCHIVE)
    assert "- Decided to ship on Fridays" in empty.read("10-journal/2026-03-30.md")
    assert "```\nmake release\n```" in empty.read("30-knowledge/procedures/Release.md")
    assert [(version["text"], version["valid_to"]) for version in empty.run("history gateway --json").json] == [
        ("The gateway is 192.0.2.1", "2026-03-20"),
        ("The gateway is 192.0.2.77", None),
    ]
    assert "withdrawal" in empty.run("remember 'The locker is by the blue door'", code=2).err


def test_a_signature_and_a_stored_signing_key_still_verify(vault, home):
    def trust(name, flags=""):
        return vault.run(f"import '{EXPORTS / name}' --verify --json {flags}").json["trust"]

    assert trust("plain.json") == trust("signed.json") == "well-formed"
    assert trust("signed.json", f"--key {PUBLIC_KEY}") == "verified"
    Vault(home).write(".config/strata/signing-key", "11" * 32 + "\n")
    assert trust("signed.json") == "verified"
    assert vault.run("export new.json --sign --json").json["public_key"] == PUBLIC_KEY
