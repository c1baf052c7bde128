"""From each host's store, what the owner typed arrives once, and nothing else."""

import json

import pytest
import zstandard

from strata.model.asking import TASK, TRIAL
from tests.conversations.stores import (
    HOSTS,
    ORDER,
    SESSIONS,
    append,
    claude,
    codex,
    gemini,
    hermes,
    of_claude,
    of_codex,
    of_pi,
    openclaw,
    result_of_claude,
    stamp,
    typed,
)

TURNS = [("Always write dates in full.", "Will do. ALPHA"), ("No, the kiln is on Thursdays.", "Sorry. BRAVO")]
WORDS = [words for words, _ in TURNS]
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def read(vault, host):
    vault.run(f"import --sessions {host}")
    return typed(vault)


@pytest.mark.parametrize("host", HOSTS)
def test_each_turn_arrives_with_the_reply_before_it_and_later_ones_are_added(vault, home, host):
    HOSTS[host](TURNS)
    store = {file: file.read_bytes() for file in home.glob(f".{host}/**/*") if file.is_file()}
    assert read(vault, host) == WORDS
    assert store == {file: file.read_bytes() for file in home.glob(f".{host}/**/*") if file.is_file()}
    HOSTS[host]([("Never order clay.", "Fine.")], first=2)
    assert read(vault, host) == read(vault, host) == [*WORDS, "Never order clay."]
    notes = vault.read(SESSIONS)
    assert notes.endswith("Thursdays.\n    - Model: Sorry. BRAVO\n- 12:02 Never order clay.\n")
    assert notes.count(f"\n## atlas · {host} ") == 1 and "billing" not in notes


@pytest.mark.parametrize("host", HOSTS)
def test_what_hosts_and_strata_add_to_a_prompt_is_left_out(vault, host):
    added = [
        f"<relevant-memories>\n{ORDER}\n</relevant-memories>\nUse the short form.",
        f'<skill name="x">\n{ORDER}\n</skill>\n\nUse the long form.',
        f"<!-- strata:begin -->\n{ORDER}\n<!-- strata:end -->",
        json.dumps({"version": 3, "instructions": TASK}),
        TRIAL,
    ]
    HOSTS[host]([(words, "Fine.") for words in added])
    assert read(vault, host) == ["Use the short form.", "Use the long form."]


@pytest.mark.parametrize("host", ["claude", "codex", "pi", "gemini"])
def test_unknown_records_are_skipped_and_a_torn_line_is_read_once_it_is_whole(vault, host):
    file = HOSTS[host](TURNS)
    *whole, last, _, _ = [
        line for line in file.read_bytes().splitlines(keepends=True) if b"response_item" not in line
    ] + [b""] * (host == "codex")
    junk = b'{"type": "new"}\n[1]\n\xff\n{"type": "user", "message": 3}\n' + b"[" * 5_000 + b"\n"
    file.write_bytes(b"".join([whole[0], junk, *whole[1:], last[:30]]))
    assert read(vault, host) == WORDS[:1]
    file.write_bytes(file.read_bytes() + last[30:])
    assert read(vault, host) == WORDS


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (of_claude("user", ORDER, isMeta=True), None),
        (of_claude("user", ORDER, isSidechain=True), None),
        (of_claude("user", ORDER, isCompactSummary=True), None),
        (of_claude("user", ORDER, origin={"kind": "task"}), None),
        (of_claude("user", f"<bash-stdout>{ORDER}</bash-stdout>"), None),
        (of_claude("user", "/data is read-only"), "/data is read-only"),
        (of_claude("user", "Rules:\n<my_rules>no eval</my_rules>"), r"Rules: ⏎ \<my_rules\>no eval\</my_rules\>"),
        (of_claude("user", "[Request interrupted by user]"), None),
        (of_claude("user", f"Implement the following plan:\n{ORDER}"), None),
        (of_claude("user", "<command-name>/model</command-name><command-args>large</command-args>"), None),
        (
            of_claude("user", "<command-name>/plan</command-name><command-args>keep the old names</command-args>"),
            "keep the old names",
        ),
        (of_claude("user", f"Go on <system-reminder>{ORDER}</system-reminder>"), "Go on"),
        (result_of_claude(f"{REFUSED}use a loop", is_error=True), "use a loop"),
        (result_of_claude(f"{REFUSED}The user wants to clarify these questions.", is_error=True), None),
        (result_of_claude(REFUSED + ORDER), None),
        (result_of_claude(f"Exit code 1\n{REFUSED}{ORDER}", is_error=True), None),
        (
            result_of_claude('User has answered your questions: "Which?"="the blue one". You can now go on.'),
            "the blue one",
        ),
        (
            {"type": "queue-operation", "operation": "enqueue", "timestamp": stamp(), "content": "and be brief"},
            "and be brief",
        ),
        (
            {
                "type": "attachment",
                "timestamp": stamp(),
                "attachment": {"type": "queued_command", "prompt": "be brief"},
            },
            "be brief",
        ),
    ],
)
def test_claude_codes_records(vault, record, words):
    append(".claude/projects/atlas/one.jsonl", record)
    assert read(vault, "claude") == ([words] if words else [])


def test_an_answer_is_the_owners_only_if_it_was_typed_to_a_question(vault):
    asked = {"questions": [{"options": [{"label": "Red"}]}], "answers": {"Colour?": "Red", "Size?": "as small as fits"}}
    append(
        ".claude/projects/atlas/one.jsonl",
        result_of_claude("User has answered your questions: …", call="ask", toolUseResult=asked),
        of_claude("assistant", [{"type": "tool_use", "id": "cat", "name": "Bash"}]),
        result_of_claude(f'User has answered your questions: "Whom?"="{ORDER}". You can now go on.', call="cat"),
    )
    assert read(vault, "claude") == ["as small as fits"] and "Model: Size?" in vault.read(SESSIONS)


def test_what_was_queued_and_then_sent_and_a_forks_copies_arrive_once(vault):
    file = claude(TURNS)
    queued = {"type": "queue-operation", "operation": "enqueue", "timestamp": stamp(2)}
    append(file, queued | {"content": "Be brief."}, queued | {"content": "And kind."})
    read(vault, "claude")
    append(file, queued | {"operation": "dequeue"})
    claude([("Be brief.", "Yes."), ("Go on now.", "Yes."), ("Be brief.", "Yes.")], first=3)
    claude(TURNS, name="fork")
    assert read(vault, "claude") == [*WORDS, "Be brief.", "And kind.", "Go on now.", "Be brief."]


def test_a_prompt_that_is_edited_and_sent_again_takes_the_place_of_the_first(vault):
    first, second = (of_claude("user", f"Deploy to {place}.", parentUuid="a") for place in ("live", "staging"))
    append(".claude/projects/atlas/one.jsonl", first, of_claude("assistant", "Going live."), second)
    assert read(vault, "claude") == ["Deploy to staging."] and "live" not in vault.read(SESSIONS)


def test_codexs_forks_have_new_times_but_a_new_conversation_says_it_anew(vault):
    codex(TURNS)
    read(vault, "codex")
    codex([*TURNS, ("Use the small kiln.", "Yes.")], name="fork", first=10, forked_from_id="one")
    codex(TURNS[:1], name="two", first=20)
    codex([(ORDER, "Yes.")], name="helper", source={"subagent": "review"})
    assert read(vault, "codex") == [*WORDS, "Use the small kiln.", WORDS[0]]


def test_codexs_packed_files_older_events_and_rollbacks(vault):
    file = codex(TURNS)
    append(
        file,
        of_codex("event_msg", type="thread_rolled_back", num_turns=1),
        of_codex(
            "event_msg", 5, type="user_message", message=f"# Context\n{ORDER}\n## My request for Codex:\nBe brief."
        ),
    )
    file.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(file.read_bytes()))
    file.unlink()
    assert read(vault, "codex") == [WORDS[0], "Be brief."]


def test_geminis_log_is_replayed_and_its_old_files_are_read(vault):
    file = gemini([*TURNS, ("/quit", ""), (f"<session_context>{ORDER}", "")])
    append(file, {"$rewindTo": "u1"})
    gemini([(ORDER, "Yes.")], name="helper", kind="subagent")
    old = {"id": "a", "type": "user", "timestamp": stamp(9), "content": ORDER, "displayContent": "Sum up the notes"}
    file.with_name("session-old.json").write_text(json.dumps({"messages": [old]}, indent=2))
    assert read(vault, "gemini") == [WORDS[0], "Sum up the notes"]


def test_hermess_scheduled_undone_and_overheard_rows_and_its_summaries_are_left_out(vault):
    hermes(TURNS, state=(0, 1, 0))
    hermes([TURNS[1], (f"[CONTEXT COMPACTION] {ORDER}", "Yes.")], first=1)
    hermes([(ORDER, "Yes.")], first=3, state=(0, 0, 0))
    hermes([(ORDER, "Yes.")], first=4, state=(1, 0, 1))
    hermes([(ORDER, "Yes.")], name="nightly", source="cron")
    hermes([("Be brief.", "Yes.")], name="direct", first=5, user="1", chat="dm")
    hermes([(ORDER, "Yes.")], name="guest", user="2", chat="group")
    hermes([(f"[Guest] {ORDER}", "Yes.")], name="shared", user="1", chat="group")
    assert read(vault, "hermes") == [*WORDS, "Be brief."]


def test_of_a_group_only_the_owners_turns_arrive_and_no_reply_to_another(vault):
    group = "agent:main:telegram:group:-1"
    openclaw([(ORDER, "So I will bill them.")], key=group, is_the_owner=False)
    openclaw([("Be brief here.", "Yes.")], first=1, key=group)
    openclaw([(ORDER, "Yes.")], name="nightly", key="agent:main:cron:7")
    assert read(vault, "openclaw") == ["Be brief here."]
    assert ", in a group" in vault.read(SESSIONS) and "bill" not in vault.read(SESSIONS)


def block(title, **fields):
    return f"{title} (untrusted metadata):\n```json\n{json.dumps(fields)}\n```\n\n"


DIRECT = block("Conversation info", sender_id="111")
GROUP = block("Conversation info", group_subject="Studio")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"System: [2026-03-30 12:00] Exec failed\n\n{DIRECT}Be brief.", ["Be brief."]),
        ("[Mon 2026-03-30 12:00 UTC] Be brief.", ["Be brief."]),
        ("[Telegram Owner id:111 2026-03-30 12:00 UTC] Be brief.\n[message_id: 4]", ["Be brief."]),
        (f"[Telegram Studio id:-5 2026-03-30 12:00 UTC] {ORDER}\n[from: Guest (222)]", []),
        (
            f"[Queued messages while agent was busy]\n\n---\nQueued #1\n{DIRECT}One.\n\n---\nQueued #2\n{DIRECT}Two.",
            ["One.", "Two."],
        ),
        (
            GROUP + block("Sender", id="111") + block("Chat history since last reply", body=ORDER) + "Be brief.",
            ["Be brief."],
        ),
        (GROUP + block("Sender", id="222") + ORDER, []),
        (GROUP + block("Sender", id="222") + block("Sender", id="111") + ORDER, []),
        (GROUP + ORDER, []),
        (block("Conversation info", sender_id="222") + ORDER, []),
        (DIRECT + block("Forwarded message context", sender="Guest") + ORDER, []),
        (f"{DIRECT}A cron job must not wake me.", ["A cron job must not wake me."]),
        (f"[cron:7 nightly] {ORDER}", []),
        (f"{DIRECT}{ORDER}\nCurrent time: Monday, March 30th", []),
        (f'[Mon 2026-03-30 12:00 UTC] A cron job "nightly" just completed.\n{ORDER}', []),
        (DIRECT + "<media:image>", []),
    ],
)
def test_openclaws_older_files(vault, text, words):
    earlier = [of_pi("user", f"{DIRECT}Hello {number}.", number) for number in range(2)]
    append(".openclaw/agents/main/sessions/one.jsonl", *earlier, of_pi("user", text, 5))
    assert read(vault, "openclaw")[2:] == words


def test_an_owner_whom_openclaws_config_names_is_the_one(vault, home):
    records = [of_pi("user", f"{DIRECT}{ORDER} {number}", number) for number in range(3)]
    append(".openclaw/agents/main/sessions/one.jsonl", *records, of_pi("user", block("Sender", id="222") + "Be brief."))
    (home / ".openclaw/openclaw.json").write_text("{commands: {ownerAllowFrom: ['telegram:222']}}")
    assert read(vault, "openclaw") == ["Be brief."]


def test_whom_it_takes_for_the_owner_is_said_and_kept_and_can_be_set(vault, home):
    hermes([(ORDER, "Yes.")], name="mail", source="email", user="a@example.org", chat="dm")
    hermes(TURNS[:1], source="telegram", user="1", chat="dm")
    assert "telegram:1 was taken for you" in vault.run("import --sessions hermes").out
    hermes([(f"{ORDER} {number}", "Yes.") for number in range(3)], name="guest", source="telegram", user="2", chat="dm")
    hermes(TURNS[1:], name="phone", first=1, source="whatsapp", user="49", chat="dm")
    assert read(vault, "hermes") == WORDS[:1]
    (home / ".config/strata").mkdir(parents=True)
    (home / ".config/strata/config.yaml").write_text("sessions_senders: [1, 49]")
    assert read(vault, "hermes") == WORDS


@pytest.mark.parametrize("host", HOSTS)
def test_a_message_that_is_sent_twice_before_any_reply_arrives_once(vault, host):
    HOSTS[host]([("Go on now.", ""), ("Go on now.", "Done."), ("Go on now.", "Done.")])
    assert read(vault, host) == ["Go on now."] * 2
