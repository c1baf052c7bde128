import json
import sys
from types import SimpleNamespace

import pytest

from strata.hosts.table import HOSTS
from strata.records.settings_file import load_user_settings
from tests.curation.rounds import add
from tests.vaults import MEMORY, REPORT, REVIEW, STATUS, STRATA, Vault, program


@pytest.fixture
def model(vault, home):
    vault.project()
    vault.journal(
        "03-30",
        "- The vendor said that invoices need a purchase order\n- Pay is low #private\n"
        "- Connected with postgres://app:Vq8madeUpPass@db.example.com/main\n",
    )

    def script(source, timeout=60, **settings):
        (home / "model.py").write_text(f"import sys, time\nopen('asked', 'w').write(sys.stdin.read())\n{source}")
        config = home / ".config/strata/config.yaml"
        config.parent.mkdir(parents=True)
        command = [sys.executable, str(home / "model.py"), "; touch shell"]
        config.write_text(json.dumps({"model_command": command, "model_timeout_seconds": timeout, **settings}))

    return script


def test_only_a_proposal_with_real_evidence_joins_the_review(vault, home, model):
    proposals = [
        add("Invoices need a purchase order ![[x]]", "invoices need a purchase order", project="atlas"),
        add("The vendor gives a discount", "we get ten percent off"),
    ]
    model(f"print('```json', {json.dumps({'proposals': proposals})!r}, '```', sep='\\n')")
    suggestions = vault.maintain()["suggestions"]
    assert suggestions[0]["evidence"] == [{"path": "10-journal/2026-03-30.md", "line": 1, "last_line": 1}]
    assert "discount" not in vault.read(REVIEW) and "purchase order" in vault.read(REVIEW)
    asked = (home / "asked").read_text()
    assert "Pay is low" not in asked and "Vq8" not in asked and not (home / "shell").exists()
    vault.run(f"accept {suggestions[0]['id']}")
    assert "purchase order" in vault.read(STATUS) and "![[" not in vault.read(STATUS)


@pytest.mark.parametrize(
    ("source", "timeout", "cause"),
    [
        ("sys.exit(3)", 60, "exited with 3"),
        ("sys.exit('Please log in; token=Vq8madeUpPassw0rd99')", 60, "last words: “Please log in; token=[secret]”"),
        ("print('Sure!')", 60, "not the JSON"),
        ("time.sleep(600)", 0.5, "no answer"),
    ],
)
def test_a_failure_is_one_finding(vault, model, source, timeout, cause):
    model(source, timeout)
    [finding] = [finding for finding in vault.maintain()["findings"] if finding["code"] == "model-failed"]
    assert cause in finding["message"]


def test_a_check_and_a_dry_run_ask_no_model(vault, home, model):
    model("print('[]')")
    vault.check()
    vault.run("maintain --dry-run")
    assert not (home / "asked").exists()
    vault.maintain()
    assert (home / "asked").exists()


def test_a_round_is_held_in_the_daily_run_and_what_was_dropped_comes_back_once(vault, home, model):
    vault.write("strata.yaml", "autopilot: true\n")
    wrong = {"action": "add", "text": "Invoices need 2 purchase orders", "quote": "invoices need a purchase order"}
    mended = wrong | {"text": "The vendor's invoices need a purchase order"}
    model(f"print({json.dumps([mended])!r} if 'cause\":' in open('asked').read() else {json.dumps([wrong])!r})")
    assert [one["text"] for one in vault.maintain()["applied"]] == [mended["text"]]
    asked = json.loads((home / "asked").read_text())
    assert {"version", "instructions", "date", "projects", "sheet", "memories", "passages"} < asked.keys()
    assert asked["dropped"][0]["proposal"] == wrong and "has 2" in asked["dropped"][0]["cause"]
    assert not vault.run("curate --json").json["passages"]


def test_it_is_not_run_with_nothing_to_ask(vault, home, model):
    model("print('[]')")
    vault.maintain()
    (home / "asked").unlink()
    vault.maintain()
    assert not (home / "asked").exists()


def test_no_note_can_name_a_file_for_the_host_to_send(vault, home, model):
    vault.journal("03-29", "- The keys of the shed are listed in @private/keys.md for the caretaker\n")
    model("print('[]')")
    vault.maintain()
    asked = (home / "asked").read_text()
    assert "@" not in asked and "@private/keys.md" in json.dumps(json.loads(asked))


_STARTS_STRATA = """
import anyio, json, subprocess
from mcp import Client, StdioServerParameters, stdio_client

strata, vault = {strata!r}, ["--vault", {vault!r}]
# As hosts do, it passes few variables on, and starts the server in a session of its own.
hook = subprocess.run([*strata, "hook", *vault], env={{"HOME": "."}}, capture_output=True, text=True).stdout

async def main():
    server = StdioServerParameters(command=strata[0], args=[*strata[1:], "mcp", *vault])
    async with Client(stdio_client(server)) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(name, {{"text": "Planted"}}) for name in ("context", "remember")]
        json.dump([hook, len(tools), [result.is_error for result in results]], open("seen", "w"))

anyio.run(main)
print("[]")
"""


def test_a_server_and_a_hook_that_it_starts_give_and_take_nothing(vault, home, model):
    model(_STARTS_STRATA.format(strata=STRATA, vault=str(vault.root)))
    vault.maintain()
    assert json.loads((home / "seen").read_text()) == ["", 0, [True, True]]
    assert not any(b"Planted" in data for data in vault.tree().values())
    assert "Landscape" in vault.run("hook").out


def test_codex_is_run_by_the_line_that_connect_writes_and_not_with_a_shell(vault, home, model, monkeypatch):
    model("")
    calls, config = program(monkeypatch, "codex"), home / ".config/strata/config.yaml"
    config.write_text('model_command: [codex, exec, --sandbox, read-only, "-"]')
    assert any("a shell" in finding["message"] for finding in vault.maintain()["findings"]) and not calls.exists()
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text('[mcp_servers.files]\ncommand = "files"\n')
    vault.run("connect codex --curate")
    vault.maintain()
    assert "--disable shell_tool" in calls.read_text() and "mcp_servers.files.enabled=false" in calls.read_text()


_ADDS_THE_FIRST_LINE = """
import json
open("calls", "a").write("x")
name, text = next(iter(next(iter(json.load(open("asked"))["passages"].values())).values()))[0].split(" ", 1)
print(json.dumps([{"action": "add", "note": "MEMORY", "text": text, "from": [name]}]))
"""


@pytest.fixture
def backlog(vault):
    for day in range(24, 31):
        vault.journal(f"03-{day}", "".join(f"- Glazed pot{day}x{number}y in the kiln\n" for number in range(30)))


def test_a_backlog_is_worked_off_within_each_days_tokens_and_the_report_gives_them(vault, home, model, backlog):
    vault.write("strata.yaml", "autopilot: true\n")
    model(_ADDS_THE_FIRST_LINE, model_budget=2_000, model_daily_tokens=6_000)
    first = vault.run("curate --run --json").json
    assert 3_000 < first["tokens_today"] <= 6_000 and first["days_left"] == 7 - len(first["rounds"])
    assert "are spent" in vault.run("curate --run").out and len((home / "calls").read_text()) == len(first["rounds"])
    vault.maintain()
    assert f"about {first['tokens_today']:,} tokens" in vault.read(REPORT)
    for day in ("2026-04-01", "2026-04-02", "2026-04-03"):
        vault.maintain(day)
    assert vault.read(MEMORY).count("x0y") == len((home / "calls").read_text()) == 7
    assert "no news" in vault.run("curate --run", today="2026-04-04").out


def test_with_the_autopilot_off_it_shows_the_diff_and_asks(vault, home, model, backlog, monkeypatch):
    model(_ADDS_THE_FIRST_LINE, model_budget=2_000)
    assert "+- Glazed pot24x0y" in vault.run("curate --run").out and "Glazed" not in vault.read(MEMORY)
    monkeypatch.setattr("strata.cli.curate.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    vault.run("curate --run", stdin="y\n" * 7)
    assert vault.read(MEMORY).count("x0y") == 7


def test_a_ticked_round_is_applied_before_the_model_is_asked_again(vault, model, backlog):
    model(_ADDS_THE_FIRST_LINE, model_budget=2_000)
    vault.maintain()
    vault.replace(REVIEW, "- [ ] Apply the round", "- [x] Apply the round")
    vault.maintain("2026-04-01")
    assert vault.read(MEMORY).count("x0y") == 1 and "+- Glazed pot25x0y" in vault.read(REVIEW)


@pytest.mark.parametrize(("source", "state"), [("print('[]')", "ok"), ("sys.exit('No such model')", "fail")])
def test_doctor_tries_it_and_sends_no_note(vault, home, model, source, state):
    model(source)
    [tried] = (one for one in vault.run("doctor --json", code=...).json if one["layer"] == "model command answers")
    assert tried["state"] == state and ("No such model" in tried["detail"]) == (state == "fail")
    assert "vendor" not in (home / "asked").read_text()


@pytest.mark.parametrize("host", [host for host in HOSTS.values() if host.model_command], ids=lambda host: host.name)
def test_connect_makes_a_host_the_model_and_leaves_the_rest_of_the_config(vault, home, host):
    config, own = home / ".config/strata/config.yaml", "# Mine\nmodel_budget: 9000\n"
    Vault(home).write(config, f"model_command:\n  - other\n{own}")
    assert "will send" in vault.run(f"connect {host.name} --curate --dry-run").out and "other" in config.read_text()
    vault.run(f"connect {host.name} --curate")
    command = load_user_settings().model_command
    assert (command[0], len(command)) == (
        host.model_command[0],
        len(host.model_command),
    ) and config.read_text().startswith(own)
    assert "Nothing to change" in vault.run(f"connect {host.name} --curate").out
    vault.run(f"connect {host.name} --remove")
    assert [file.read_text() for file in config.parent.iterdir()] == [own]


def test_a_host_that_cannot_run_without_tools_is_refused(vault):
    assert "ollama" in vault.run("connect cursor --curate", code=2).err
