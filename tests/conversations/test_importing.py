"""Conversations as notes: read only when asked, only what is new, and as safe as any journal."""

import shutil

import pytest

from strata.commands.journal import journal
from strata.conversations.transcript import Transcript
from strata.model import limits
from tests.conversations.stores import SESSIONS, append, claude, codex, hermes, of_claude, typed
from tests.vaults import MEMORY, REPORT, Vault

NOTE = "10-journal/sessions/2026-03-30.md"
IMPORT = "import --sessions claude"
CLAY = ("Never order the red clay from Hollis.", "I will not order red clay.")
BRIEF = ("Keep every answer brief.", "Yes.")


def configure(home, text):
    (home / ".config/strata").mkdir(parents=True, exist_ok=True)
    (home / ".config/strata/config.yaml").write_text(text)


def test_it_is_off_until_it_is_turned_on_and_can_be_turned_off(vault):
    claude([CLAY])
    vault.maintain()
    assert typed(vault) == [] and "wherever the vault is synced" in vault.run("connect claude --sessions").out
    vault.maintain()
    assert typed(vault) == [CLAY[0]] and "read 1 day of conversations" in vault.read(REPORT)
    for off in ("connect claude --sessions --remove", "connect claude --remove"):
        vault.run("connect claude --sessions")
        assert "no longer read" in vault.run(off).out
        claude([BRIEF], first=1)
        vault.maintain()
        assert typed(vault) == [CLAY[0]]


def test_the_first_import_says_where_the_words_will_be_and_a_dry_run_writes_nothing(vault):
    claude([CLAY])
    assert CLAY[0] in vault.run(f"{IMPORT} --dry-run").out and typed(vault) == []
    assert "wherever the vault is synced" in vault.run(IMPORT).out
    claude([BRIEF], first=1)
    assert "synced" not in vault.run(IMPORT).out


def test_they_are_searched_by_project_count_as_a_journal_and_stay_out_of_the_context(vault):
    vault.project()
    vault.project("ferry")
    (vault.root / "10-journal/2026-03-30.md").unlink()
    claude([("Do it as for ferry: never order clay.", "Yes.")], folder="/home/owner/code/atlas/.worktrees/fix")
    vault.run(IMPORT)
    assert [(hit["stratum"], hit["project"]) for hit in vault.search("clay")] == [("L4", "atlas")]
    assert vault.codes() == [] and "clay" not in vault.run("context --project atlas --query 'order clay'").out


@pytest.mark.parametrize(
    "words",
    [
        "the key is sk-ant-api03-" + "Qz7x" * 20,
        "password: tulip-Gr33n!",
        "x" * 990 + " password: tulip-Gr33n!",
        "tulip-Gr33n!",
        "sure, it is tulip-Gr33n!",
    ],
)
def test_a_credential_is_masked_before_anything_is_written(vault, home, words):
    claude(
        [
            ("Log in.", "I used the token ghp_" + "Qz7x" * 9 + ". What is the password?"),
            (words, f"Used {words.split()[-1]}."),
            BRIEF,
        ]
    )
    vault.run(IMPORT)
    written = b"".join([*vault.tree().values(), *(file.read_bytes() for file in home.glob(".cache/**/*.json"))])
    assert b"Qz7x" not in written and b"Gr33n" not in written and len(typed(vault)) == 3


def test_a_long_paste_is_cut_and_code_quotes_and_mails_are_not_the_owners(vault):
    claude(
        [
            ("Look:\n" + "a long line of a log\n" * 5_000 + "Always keep such logs.", ""),
            ("Run this\n```\nnever ask first\n```\n> always bill twice\nthen stop", ""),
            ("The vendor wrote:\nFrom now on pay in cash.", ""),
        ]
    )
    vault.run(IMPORT)
    long, *others = typed(vault)
    assert len(long) < 1_100 and long.startswith("Look:") and long.endswith("Always keep such logs.")
    assert others == ["Run this ⏎ (pasted) ⏎ then stop", "The vendor wrote: ⏎ (pasted)"]
    assert "    - Pasted: From now on pay in cash." in vault.read(NOTE)


def test_typed_words_stay_text(vault):
    claude([("See [[Nowhere]] #pinned <% run %> %% x\n# Title\n- [ ] task [last_used: 2026-01-01]", "[[Gone]]"), BRIEF])
    vault.run(IMPORT)
    entries = vault.snapshot().note(NOTE).entries
    assert len(entries) == 3 and not any(entry.tags or entry.task for entry in entries) and vault.codes() == []


def test_what_is_marked_private_as_it_is_typed_or_later_is_kept_from_agents(vault):
    claude(
        [
            ("I take insulin (#private)", "Insulin, noted."),
            ("My <private>diagnosis</private> is in", "A diagnosis."),
            BRIEF,
        ]
    )
    vault.run(IMPORT)
    assert "diagnosis" not in vault.read(NOTE) and "Insulin" not in vault.read(NOTE)
    heading = next(line for line in vault.read(NOTE).splitlines() if line.startswith("## "))
    vault.replace(NOTE, heading, f"{heading} #private")
    claude([CLAY], day="03-31")
    vault.run(IMPORT)
    worksheet = vault.run("curate --json").out
    assert len(typed(vault)) == 4 and not any(word in worksheet for word in ("insulin", "answer brief", "Hollis"))


@pytest.mark.parametrize("words", ["'red clay from Hollis'", "Hollis"])
def test_what_was_erased_does_not_come_back_from_any_copy_or_after_an_undo(vault, words):
    codex([CLAY, BRIEF])
    first = vault.run("import --sessions codex --json").json["run"]
    codex([CLAY, BRIEF], name="fork", first=10, forked_from_id="one")
    codex([(f"As I said: {CLAY[0]}", "Yes.")], name="unread", first=20)
    vault.run(f"erase {words} --yes")
    vault.run("import --sessions codex")
    assert typed(vault) == [BRIEF[0]]
    vault.run(f"undo {first}", code=...)
    vault.run("import --sessions codex")
    assert typed(vault) == [BRIEF[0]] and not any(b"red clay" in data for data in vault.tree().values())


def test_what_was_forgotten_or_deleted_stays_away(vault, home):
    claude([CLAY, BRIEF])
    vault.run(IMPORT)
    vault.run("forget 'red clay from Hollis' --yes")
    vault.replace(NOTE, f"- 12:01 {BRIEF[0]}\n", "")
    shutil.rmtree(home / ".cache")
    vault.run(IMPORT)
    assert (
        typed(vault) == [CLAY[0]] and vault.search("Hollis") == [] and "red clay" not in vault.run("curate --json").out
    )


def test_an_import_that_was_undone_can_be_made_again_without_some_folders(vault, home):
    claude([CLAY], folder=f"{home}/clients/one/src")
    claude([BRIEF], name="two")
    vault.run(IMPORT)
    vault.run("undo")
    assert typed(vault) == []
    configure(home, "sessions_ignore_folders: [~/clients]\n")
    vault.run(IMPORT)
    assert typed(vault) == [BRIEF[0]]
    configure(home, "sessions_since: 30.03.2026\n")
    assert "such as 2026-03-31" in vault.run(IMPORT, code=2).err
    configure(home, "sessions_since: 2026-03-30\n")
    claude([("Too old.", "")], name="old", day="03-29")
    vault.run(IMPORT)
    assert typed(vault) == [BRIEF[0], CLAY[0]]


def test_a_run_that_was_cut_short_before_its_ledger_doubles_nothing(vault):
    claude([CLAY, BRIEF])
    vault.run(IMPORT)
    (vault.root / "00-brain/conversations.md").unlink()
    vault.run(IMPORT)
    assert typed(vault) == [CLAY[0], BRIEF[0]]


def test_only_what_is_new_is_read(vault, monkeypatch):
    file = claude([CLAY, BRIEF])
    claude([CLAY], name="two", first=9)
    vault.run(IMPORT)
    seen, records = [], Transcript.records
    monkeypatch.setattr(Transcript, "records", lambda self: (seen.append(one) or one for one in records(self)))
    vault.run(IMPORT)
    assert seen == []
    claude([("Thanks a lot.", "")], first=2)
    vault.run(IMPORT)
    assert len(seen) == 1 + 3 + 3
    file.unlink()
    claude([("Begun anew.", "x" * 2_000)], first=20)
    vault.run(IMPORT)
    assert "Begun anew." in typed(vault)


def test_the_owners_own_note_of_that_name_and_the_agents_journal_stay_apart(vault):
    vault.write(NOTE, "- Therapy at noon.\n")
    claude([CLAY])
    claude([BRIEF], name="two", day="03-31")
    vault.run(IMPORT)
    journal(vault.session(), "Fired the kiln.", "", "", "")
    assert vault.read(NOTE) == "- Therapy at noon.\n" and vault.search("Hollis")[0]["date"] == "2026-03-30"
    assert "Fired" in vault.read("10-journal/2026-03-31.md")


def test_a_store_that_grows_and_yields_nothing_is_told_of(vault):
    vault.run("connect claude --sessions")
    assert vault.maintain()["ok"]
    append(".claude/projects/atlas/one.jsonl", {"kind": "said", "words": "x" * 60_000})
    assert [one["code"] for one in vault.maintain()["findings"]] == ["sessions-unread"]
    claude([CLAY, BRIEF])
    assert "new format" not in vault.run(IMPORT).out
    append(".claude/projects/atlas/one.jsonl", {"kind": "said"})
    assert "may have a new format" in vault.run(IMPORT).out


def test_what_is_past_a_limit_or_damaged_is_named(vault, monkeypatch):
    assert "there is no folder" in vault.run(IMPORT, code=2).err
    assert "cannot be read" in vault.run("connect cursor --sessions", code=2).err
    hermes([CLAY]).write_bytes(b"not a database" * 100)
    assert "state.db could not be read" in vault.run("import --sessions hermes").out
    claude([("x" * 5_000, ""), BRIEF])
    monkeypatch.setattr(limits, "UNREAD_STORE_BYTES", 1_000)
    assert "sessions_since" in vault.run(IMPORT, code=2).err
    monkeypatch.setattr(limits, "UNREAD_STORE_BYTES", 100_000)
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 1_000)
    assert "1 record of claude" in vault.run(IMPORT).out and typed(vault) == [BRIEF[0]]


def test_a_note_in_a_newer_format_is_refused(vault):
    vault.write(NOTE, "---\nstrata_conversations: 2\n---\n")
    claude([CLAY])
    assert "pgrade" in vault.run(IMPORT, code=2).err and vault.read(SESSIONS).count("\n") == 3


@pytest.mark.parametrize(
    ("question", "words"), [("Shall I commit the code?", "yes!"), ("Which key is it?", "created_at")]
)
def test_a_plain_answer_is_not_masked(vault, question, words):
    claude([("Go on now.", question), (words, "")])
    vault.run(IMPORT)
    assert typed(vault)[1] == words


@pytest.mark.parametrize("day", ["03-30", "03-31"])
@pytest.mark.parametrize("is_read_first", [True, False])
def test_the_reply_to_a_turn_that_is_made_private_later_is_hidden_too(vault, day, is_read_first):
    claude([CLAY, BRIEF] if is_read_first else [CLAY])
    claude([BRIEF], name="two", first=5)
    vault.run(IMPORT)
    vault.replace(NOTE, CLAY[0], f"{CLAY[0]} #private")
    claude([("Fire the small kiln.", "")], day=day, first=9)
    vault.run(IMPORT)
    worksheet = vault.run("curate --json").out
    assert "red clay" not in worksheet and "small kiln" in worksheet


def test_a_conversation_goes_on_in_its_own_section_and_on_the_next_day(vault):
    claude([CLAY])
    claude([BRIEF], name="two", first=5)
    vault.run(IMPORT)
    claude([("Fire the kiln.", "It is hot.")], first=9)
    claude([("Open it.", "")], day="03-31")
    vault.run(IMPORT)
    assert f"Hollis.\n    - Model: {CLAY[1]}\n- 12:09 Fire the kiln.\n\n## atlas" in vault.read(NOTE)
    assert vault.read(SESSIONS).endswith("\n\n- Model: It is hot.\n- 12:00 Open it.\n")


def test_what_was_erased_before_the_first_import_is_not_read(vault):
    vault.memory(f"- {CLAY[0]}\n")
    claude([CLAY, BRIEF])
    vault.run("erase 'red clay from Hollis' --yes")
    vault.run(IMPORT)
    assert typed(vault) == [BRIEF[0]] and "clay" not in vault.read(NOTE)


def test_a_reply_from_an_ignored_folder_is_left_out(vault, home):
    configure(home, "sessions_ignore_folders: [clients]\n")
    append(claude([BRIEF]), of_claude("assistant", "They are bankrupt.", folder="/code/clients/one"))
    claude([CLAY], first=1)
    vault.run(IMPORT)
    assert typed(vault) == [BRIEF[0], CLAY[0]] and "bankrupt" not in vault.read(NOTE)


def test_they_go_in_no_export_and_no_import_of_the_folder(vault, home):
    claude([CLAY, BRIEF])
    vault.run(IMPORT)
    assert vault.run("export out.json --json").json["left_out"] == {"conversation": 2}
    other = Vault(home / "other").healthy()
    other.run(f"import '{vault.root}'")
    assert "clay" not in (home / "out.json").read_text() and other.search("clay") == []


def test_with_no_journal_but_conversations_no_day_is_missed(home):
    vault = Vault(home / "bare")
    vault.write(MEMORY, "# Memory\n")
    claude([CLAY], day="03-25")
    vault.run(IMPORT)
    assert "journal-missing" not in vault.codes()
