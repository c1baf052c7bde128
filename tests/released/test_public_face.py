"""What a program that follows the user docs can rely on. An addition passes; a removal or a change fails."""

import json
import os
import pty
import re
import subprocess
import typing
from pathlib import Path

import anyio
import click
import pytest
import yaml
from mcp import Client, StdioServerParameters, stdio_client

import strata
from strata import Finding, Hit, Inspection, Maintenance, MemoryStrata, StrataError, Suggestion
from strata.cli import cli
from strata.model.settings import Settings
from tests.vaults import EXPIRED, REPOSITORY, STRATA, TODAY, Vault, eventually, program

RELEASED = yaml.safe_load(Path(__file__).with_name("public_face.yaml").read_text())


# Commands and their options


def command_named(name):
    command = cli
    for word in name.split()[1:]:
        context = click.Context(command)
        assert word in command.list_commands(context)
        command = command.get_command(context, word)
    return command


def described(parameter):
    """In the terms of public_face.yaml."""
    info = parameter.to_info_dict()
    return {
        "type": "flag" if info.get("is_flag") else info["type"]["name"],
        "default": info["default"],
        "required": info["required"],
        "repeated": info["multiple"] or info["nargs"] == -1,
        "min": info["type"].get("min"),
        "max": info["type"].get("max"),
        "any_case": not info["type"].get("case_sensitive", True),
    }


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_keeps_its_arguments_and_options(name):
    parameters = command_named(name).params
    arguments = [parameter for parameter in parameters if isinstance(parameter, click.Argument)]
    found = {f"argument {number}": argument for number, argument in enumerate(arguments, 1)}
    for parameter in parameters:
        found |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], parameter)
    off = {"default": None, "required": False, "repeated": False, "min": None, "max": None, "any_case": False}
    known = []
    for key, released in RELEASED["commands"][name].items():
        spellings = key.split() if key.startswith("-") else [key]
        parameter = found[spellings[0]]
        assert all(found.get(spelling) is parameter for spelling in spellings), key
        expected = off | released
        expected["required"] &= parameter.required
        assert set(expected.pop("choices", [])) <= set(getattr(parameter.type, "choices", [])), key
        assert described(parameter) == expected, key
        known.append(parameter)
    assert [parameter.name for parameter in parameters if parameter.required and parameter not in known] == []


def test_help_version_and_the_vault_before_the_command(vault, tmp_path):
    assert "Usage: strata check" in vault.run("check -h").out and "Usage: strata" in vault.run("--help").out
    assert re.fullmatch(r"strata, version \d+\.\d+\S*\n", vault.run("--version").out)
    other = Vault(tmp_path / "other")
    other.memory("- Elsewhere\n")
    assert vault.run(f"-v '{other.root}' search elsewhere --count").json == 1


# JSON and exit codes
#
# A shape is a type, a pattern for a string, a dict of the keys that must be there, or a list of one shape,
# which every item has. Such a list must not be empty, as it would then prove nothing.

DAY = re.compile(r"\d{4}-\d\d-\d\d")
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
RUN = re.compile(r"\d+-\w+")
NULL = type(None)
AREAS = [
    "journal_coverage",
    "dev_status",
    "core_archive",
    "memory_decay",
    "anchor_integrity",
    "bidirectional_links",
    "link_integrity",
    "memory_budget",
]
HEALTH = dict.fromkeys(AREAS, re.compile("ok|warn|skipped"))
FINDING = {
    "code": str,
    "severity": re.compile("error|warning|info"),
    "path": str,
    "line": int | None,
    "message": str,
    "subject": str,
}
SUGGESTION = {
    "id": str,
    "from": re.compile("L[1-4]"),
    "to": re.compile("L[1-4]"),
    "text": str,
    "reason": str,
    "evidence": [{"path": str, "line": int}],
    "destination": str,
}
CHANGE = {"kind": str, "path": str, "text": str, "id": str}
INSPECTION = {"date": DAY, "ok": bool, "health": HEALTH, "findings": [FINDING], "suggestions": [SUGGESTION]}
DONE = {"run": RUN, "changes": [CHANGE], "diff": NULL}
PLANNED = {"run": NULL, "changes": [CHANGE], "diff": str}
MAINTENANCE = INSPECTION | DONE | {"archived_count": int, "report_path": str}
LINK = {
    "path": str,
    "line": int,
    "target": str,
    "resolved": str | None,
    "broken": str | None,
    "meant": str | None,
    "certain": bool,
}
HIT = {
    "id": str,
    "path": str,
    "line": int,
    "stratum": str,
    "text": str,
    "score": float,
    "date": DAY,
    "status": str,
    "project": str | None,
}
VERSION = {
    "id": str,
    "text": str,
    "status": re.compile("active|superseded"),
    "valid_from": DAY,
    "valid_to": str | None,
    "recorded": DAY,
    "path": str,
    "line": int,
}
LOGGED = {
    "run": RUN,
    "command": str,
    "started": MOMENT,
    "finished": bool,
    "undoable": bool,
    "undone": bool,
    "changes": [CHANGE],
}
STATE = {
    "version": int,
    "running": bool,
    "pid": NULL,
    "watching": NULL,
    "last_run": MOMENT,
    "next_run": MOMENT,
    "ok": bool,
    "errors": list,
    "health": HEALTH,
    "findings": [FINDING],
}
EXPLANATION = {"path": str, "line": int, "text": str, "suggestion": str | None, "why": str}
EXPORTED = {"file": str, "entries": int, "left_out": {"private": int}, "public_key": str}
HOLDERS = [
    *("notes", "journals", "archive", "inbox snapshots", "summaries", "reports", "history", "displaced files"),
    *("managed blocks", "caches", "git history", "sync copies", "backups", "earlier exports"),
    "attachments and hidden folders",
]
RECEIPT = {"id": str, "holders": dict.fromkeys(HOLDERS, re.compile("completed|unevaluated")), "remaining": list}
MILESTONE = "092e87ef"


def assert_shape(value, shape, where="the value"):
    if isinstance(shape, dict):
        assert isinstance(value, dict) and set(shape) <= set(value), where
        for key in shape:
            assert_shape(value[key], shape[key], f"{where}.{key}")
    elif isinstance(shape, list):
        assert isinstance(value, list) and value, where
        for item in value:
            assert_shape(item, shape[0], f"{where}[]")
    elif isinstance(shape, re.Pattern):
        assert isinstance(value, str) and shape.fullmatch(value), where
    else:
        assert type(value) in (typing.get_args(shape) or [shape]), where


@pytest.fixture
def busy(vault):
    """It was maintained yesterday, and every command has something to show or to do in it."""
    vault.project(core="- Billing uses postgres\n- Pay is monthly #private\n")
    vault.memory(EXPIRED + "- **Queue**: uses redis [last_used: 2026-02-28]\n- See [[Manual]] and [[Guide]]\n")
    vault.write("Guide.md", "---\naliases: [Manual]\n---\nText.\n")
    vault.write("Left.md", "[[Right]]\n")
    vault.write("Right.md", "[[Left]]\n")
    vault.write("Alone.md", "Text.\n")
    vault.journal("03-30", "- [x] atlas: released version 2.0 #milestone\n")
    for value, day in (("192.0.2.1", "2026-03-01"), ("192.0.2.77", "2026-03-20")):
        vault.run(f"remember {value} --subject gateway", today=day)
    vault.maintain("2026-03-30")
    return vault


JSON = [
    ("check", 1, INSPECTION),
    ("maintain", 0, MAINTENANCE),
    ("maintain --dry-run", 0, MAINTENANCE | PLANNED | {"report_path": NULL}),
    ("demo", 0, MAINTENANCE),
    ("report", 0, {"path": str, "markdown": str}),
    ("status", 0, STATE),
    ("doctor", 1, [{"layer": str, "state": re.compile("ok|warn|fail|skipped"), "detail": str, "fix": str}]),
    ("tidy", 0, {"run": NULL, "changes": list, "diff": str, "suggestions": list, "outdated": list, "fits": bool}),
    (
        "curate",
        0,
        {"sheet": str, "instructions": str, "answer": dict, "memories": dict, "passages": dict, "more": bool},
    ),
    ("log", 0, [LOGGED]),
    ("links", 0, [LINK]),
    ("links --broken", 1, [LINK | {"resolved": NULL, "broken": re.compile("note"), "meant": str}]),
    ("links --backlinks Guide", 0, [LINK | {"resolved": str, "broken": NULL}]),
    ("links --orphans", 0, [str]),
    ("links --dead-ends", 0, [str]),
    ("links --islands", 0, [[str]]),
    ("links --fix", 0, DONE),
    ("links --fix --dry-run", 0, PLANNED),
    ("search postgres", 0, [HIT | {"project": str}]),
    ("search kafka", 0, [HIT | {"project": NULL}]),
    ("search gateway --count", 0, int),
    ("context", 0, {"text": str, "tokens": int, "left_out": int}),
    ("history gateway", 0, [VERSION]),
    ("history gateway --as-of 2026-03-10", 0, [VERSION | {"valid_to": DAY}]),
    ("review", 0, {"suggestions": [SUGGESTION]}),
    ("review --explain", 0, [EXPLANATION]),
    ("review --explain released", 0, [EXPLANATION | {"suggestion": str}]),
    (f"accept {MILESTONE}", 0, DONE),
    (f"accept {MILESTONE} --dry-run", 0, PLANNED),
    (f"reject {MILESTONE}", 0, DONE),
    ("init new", 0, DONE),
    ("init-project borealis", 0, DONE),
    ("remember 'Lunch is at noon'", 0, DONE),
    ("touch redis", 0, DONE),
    ("undo", 0, DONE),
    ("undo --dry-run", 0, PLANNED),
    ("restore kafka", 0, DONE),
    ("restore kafka --dry-run", 0, PLANNED),
    ("forget postgres", 0, DONE),
    ("forget postgres --dry-run", 0, PLANNED),
    ("erase postgres --dry-run", 0, [str]),
    ("erase postgres --yes", 0, RECEIPT),
    ("export memory.json --sign", 0, EXPORTED),
]


@pytest.mark.parametrize(("command", "code", "shape"), JSON, ids=[command for command, _, _ in JSON])
def test_a_command_keeps_its_json_and_its_exit_code(busy, monkeypatch, command, code, shape):
    program(monkeypatch, "systemctl")
    assert_shape(busy.run(f"{command} --json", code=code).json, shape)


def test_the_json_of_reinstate(busy):
    name = busy.run("forget postgres --json").json["changes"][0]["id"]
    assert_shape(busy.run(f"reinstate {name} --dry-run --json").json, PLANNED)
    assert_shape(busy.run(f"reinstate {name} --json").json, DONE)


def test_the_json_of_import(busy, tmp_path):
    busy.run("export memory.json")
    target = Vault(tmp_path / "target").healthy()
    assert_shape(target.run("import memory.json --verify --json").json, {"trust": str, "why": str})
    assert_shape(target.run("import memory.json --dry-run --json").json, PLANNED)
    assert_shape(target.run("import memory.json --json").json, DONE)


def test_the_json_of_status_while_a_daemon_runs(busy, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "moved"))
    with subprocess.Popen([*STRATA, "daemon", "-v", busy.root], stderr=subprocess.DEVNULL) as daemon:
        try:
            eventually(lambda: list(home.glob("moved/strata/*/status.json")))
            eventually(lambda: busy.run("status --json").json["findings"])
            assert_shape(busy.run("status --json").json, STATE | {"pid": int, "watching": str})
        finally:
            daemon.kill()


def test_no_json_of_the_release_is_left_out_above():
    tested = {command.split()[0] for command, _, _ in JSON} | {"reinstate", "import"}
    assert tested == {name.split()[1] for name, options in RELEASED["commands"].items() if "--json" in options}


@pytest.mark.parametrize("command", ["check", "links --broken", "search nothing", "status", "daemon --once", "hook"])
def test_exit_0_when_all_is_well(vault, command):
    vault.run(command, code=0)


@pytest.mark.parametrize(
    "command",
    ["nothing", "check --nothing", "check -v nowhere", "search", "touch nothing", "touch the", "erase landscape"],
)
def test_exit_2_says_why_on_stderr(vault, command):
    vault.memory("- Water the fern\n- Feed the cat\n")
    assert vault.run(command, code=2).err.strip()


def test_the_hook_prints_the_context_and_exits_0_even_with_no_vault(busy):
    assert "Billing uses postgres" in busy.run("hook --project atlas").out
    assert busy.run("hook -v nowhere") == (0, "", "")


# The words that programs look for


def test_finding_codes_and_severities():
    fields = typing.get_type_hints(Finding)
    assert set(RELEASED["finding_codes"]) <= set(fields["code"])
    assert {"error", "warning", "info"} <= set(fields["severity"])


# Settings and the environment


def test_every_setting_is_still_taken(vault, home):
    def as_file(settings):
        return "".join(f"{key}: {default}\n" for key, default in settings.items())

    vault.write("strata.yaml", as_file(RELEASED["settings"]))
    Vault(home).write(".config/strata/config.yaml", as_file(RELEASED["user_settings"]))
    assert vault.maintain()["ok"]
    keywords = {key: yaml.safe_load(default) for key, default in RELEASED["settings"].items() if default}
    assert MemoryStrata(vault.root, **keywords).check().ok
    Vault(home).append(".config/strata/config.yaml", "unheard_of: 1\n")
    assert "unheard_of" in vault.run("maintain").out


def test_every_setting_keeps_its_default():
    """test_docs.py holds that page to the real defaults."""
    rows = re.findall(r"(?m)^\| `(\w+)` \|([^|]*)\|", (REPOSITORY / "docs/settings.md").read_text())
    documented = {(key, default.strip(" `")) for key, default in rows}
    # Unset, it is still 30 days for what counts as recent, and no longer hides older journals.
    documented.add(("recurrence_days", str(Settings().recent_days)))
    assert {*RELEASED["settings"].items(), *RELEASED["user_settings"].items()} <= documented


@pytest.mark.parametrize("layout", ["auto", "strata", "workspace", "plain"])
def test_every_layout_and_every_place_can_still_be_named(empty, layout):
    notes = ["memory", "feedback", "context_snapshot", "inbox", "review", "index", "log"]
    folders = ["projects", "journal", "topics", "procedures", "reports", "summaries", "inbox_snapshots", "archive"]
    paths = {name: f"my/{name}.md" for name in notes} | {name: f"my/{name}" for name in [*folders, "templates"]}
    empty.write("my/memory.md", "- A fact\n")
    empty.write("strata.yaml", json.dumps({"layout": layout, "paths": paths}))
    assert empty.maintain()["report_path"] == f"my/reports/{TODAY}.md"


def test_the_variables_for_the_vault_and_the_date(vault):
    environment = os.environ | {"OBSIDIAN_VAULT_PATH": str(vault.root), "STRATA_TODAY": "2026-03-30"}
    done = subprocess.run([*STRATA, "context"], env=environment, capture_output=True, text=True, check=True)
    assert "Landscape only" in done.stdout and "2026-03-30" in done.stdout


@pytest.mark.parametrize(
    ("variable", "command", "made"),
    [
        ("CLAUDE_CONFIG_DIR", "connect claude", ".claude.json"),
        ("CLAUDE_CONFIG_DIR", "connect claude", "settings.json"),
        ("CODEX_HOME", "connect codex", "config.toml"),
        ("XDG_CONFIG_HOME", "connect codex", "strata/connections.json"),
        ("XDG_CONFIG_HOME", "service install", "systemd/user/strata-*.service"),
        ("XDG_CACHE_HOME", "search landscape", "strata/*/*"),
    ],
)
def test_a_variable_that_moves_a_folder(vault, home, monkeypatch, variable, command, made):
    program(monkeypatch, "systemctl")
    monkeypatch.setenv(variable, str(home / "moved"))
    vault.run(command)
    assert list((home / "moved").glob(made))


def test_the_variable_for_the_passphrase(vault, home, monkeypatch):
    vault.run("export sealed --encrypt", code=2)
    monkeypatch.setenv("STRATA_PASSPHRASE", "open sesame")
    vault.run("export sealed --encrypt")
    assert (home / "sealed").read_bytes().startswith(b"STRATA-SEALED\n")


def test_the_variable_that_shows_where_a_fault_arose(vault, monkeypatch):
    monkeypatch.setattr(command_named("strata check"), "callback", lambda **options: 1 / 0)
    monkeypatch.setenv("STRATA_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        vault.run("check")
    monkeypatch.delenv("STRATA_DEBUG")
    assert "ZeroDivisionError" in vault.run("check", code=2).err


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_the_variable_that_turns_colour_off(vault, no_color, coloured):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        environment = os.environ | {"NO_COLOR": no_color}
        subprocess.run([*STRATA, "check", "-v", vault.root], env=environment, stdout=terminal, check=True)
        assert (b"\x1b[" in screen.readline()) == coloured


def test_the_variable_for_completion():
    environment = os.environ | {"_STRATA_COMPLETE": "bash_source"}
    assert "_strata_completion" in subprocess.run(STRATA, env=environment, capture_output=True, text=True).stdout


# MCP


def converse(vault, calls):
    """The server's tools, and its answer to each call."""

    async def talk():
        arguments = [*STRATA[1:], "mcp", "--vault", str(vault.root)]
        server = StdioServerParameters(command=STRATA[0], args=arguments, env=dict(os.environ))
        async with Client(stdio_client(server)) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return anyio.run(talk)


def test_the_tools_keep_their_arguments(vault):
    schemas = {tool.name: tool.input_schema for tool in converse(vault, [])[0]}
    for tool, arguments in RELEASED["tools"].items():
        assert set(schemas[tool].get("required", [])) == {name[:-1] for name in arguments if name.endswith("!")}, tool
        assert {name.rstrip("!") for name in arguments} <= set(schemas[tool].get("properties", [])), tool


def test_the_tools_keep_their_results(busy):
    def done(kind):
        return DONE | {"changes": [CHANGE | {"kind": re.compile(kind)}]}

    busy.journal("03-29", "- [x] atlas: launched the billing page #milestone\n")
    calls = [
        ("recall", {"query": "postgres"}, [HIT]),
        ("history", {"subject": "gateway"}, [VERSION]),
        ("status", {}, STATE),
        ("review", {}, [SUGGESTION]),
        ("review", {"action": "accept", "id": MILESTONE}, done("accepted")),
        ("review", {"action": "reject", "id": "94ce0fe5"}, done("rejected")),
        ("remember", {"text": "Lunch is at noon"}, done("captured")),
        ("journal", {"text": "Moved the database"}, done("wrote")),
        ("snapshot", {"text": "Moving the database"}, done("wrote")),
        ("forget", {"entry": "postgres"}, done("withdrawn")),
    ]
    asked = [("context", {}), ("forget", {"entry": "nothing"}), *((tool, arguments) for tool, arguments, _ in calls)]
    _, (context, refusal, *results) = converse(busy, asked)
    assert context.content[0].text.startswith("# Memory") and refusal.is_error
    for (tool, _, shape), result in zip(calls, results, strict=True):
        assert not result.is_error, result
        assert_shape(json.loads(result.content[0].text), shape, tool)


# Python


def test_the_public_face_is_small_and_stays():
    released = {"Finding", "Hit", "Inspection", "Maintenance", "MemoryStrata", "StrataError", "Suggestion"}
    assert released <= set(strata.__all__) and all(hasattr(strata, name) for name in strata.__all__)
    assert issubclass(StrataError, Exception) and issubclass(Maintenance, Inspection)


def test_the_methods_and_what_they_return(busy):
    memory = MemoryStrata(busy.root, auto_archive_days=30, stale_warning_days=14)
    inspection, maintenance, [hit] = memory.check(), memory.maintain(dry_run=True), memory.search("postgres", limit=1)
    assert (type(inspection), type(maintenance), type(hit)) == (Inspection, Maintenance, Hit)
    assert inspection.ok is False and set(AREAS) <= set(maintenance.health)
    assert (type(inspection.findings[0]), type(inspection.suggestions[0])) == (Finding, Suggestion)
    assert (hit.path, hit.line, hit.text) == ("20-projects/atlas/project-core.md", 8, "Billing uses postgres")
    memory.init_project("borealis")
    with pytest.raises(StrataError):
        memory.init_project("borealis")
