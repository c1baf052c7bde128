"""What a program written against release 0.1.0 can rely on. An addition passes; a removal or a change fails."""

import inspect
import json
import os
import pty
import re
import subprocess
import typing
from datetime import date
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
from tests.vaults import EXPIRED, MEMORY, REPOSITORY, STATUS, STRATA, TODAY, Vault, eventually, program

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


def test_the_kinds_of_change(busy, tmp_path):
    def kinds(command, vault=busy, today=None):
        return {change["kind"] for change in vault.run(f"{command} --json", today=today).json["changes"]}

    first = {change["kind"] for change in busy.run("log --json").json[0]["changes"]}
    assert first >= {"filed", "superseded", "archived", "marked", "summarised"}
    assert "used" in kinds("touch redis")
    busy.append(MEMORY, "- Fresh [last_used: 2026-03-30] ⚡\n- Stay calm #anchor\n")
    busy.replace(STATUS, "[[project-core]]", "")
    assert kinds("maintain") >= {"renewed", "unmarked", "linked"}
    busy.replace(MEMORY, "- Stay calm #anchor\n", "")
    for command, kind in {
        "restore --dismiss calm": "dismissed",
        "restore kafka": "restored",
        "links --fix": "repaired",
        "init-project borealis": "created",
        "remember 'Lunch is at noon'": "captured",
        f"reject {MILESTONE}": "rejected",
        "undo": "undone",
        f"accept {MILESTONE}": "accepted",
        "forget postgres": "withdrawn",
    }.items():
        assert kind in kinds(command), command
    assert "reinstated" in kinds("undo")
    busy.run("export memory.json")
    assert "imported" in kinds("import memory.json", Vault(tmp_path / "target").healthy())
    assert "pruned" in kinds("maintain", today="2026-07-01")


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
        required = {name for name, schema in arguments.items() if "default" not in schema}
        assert set(schemas[tool].get("required", [])) == required, tool
        for name, released in arguments.items():
            schema = schemas[tool]["properties"][name]
            # The empty stratum is taken and not listed, as tests/mcp shows.
            if (tool, name) == ("recall", "stratum"):
                schema = schema | {"default": "", "enum": ["", *schema["enum"]]}
            for key in ("type", "anyOf", "minimum", "maximum", "default"):
                assert schema.get(key) == released.get(key), (tool, name, key)
            assert ("enum" in schema) == ("enum" in released), (tool, name)
            assert set(released.get("enum", [])) <= set(schema.get("enum", [])), (tool, name)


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


INSPECTION_FIELDS = [
    *("date: date", "ok: bool", "health: dict[str, str]"),
    *("findings: tuple[Finding, ...]", "suggestions: tuple[Suggestion, ...]"),
]


@pytest.mark.parametrize(
    ("function", "by_position", "by_name"),
    [
        (MemoryStrata, ["vault_path: str | PathLike[str] | None = None"], ["**settings: object"]),
        (MemoryStrata.check, ["self", "project: str | None = None"], []),
        (MemoryStrata.maintain, ["self", "dry_run: bool = False"], ["force: bool = False"]),
        (MemoryStrata.init_project, ["self", "name: str"], []),
        (MemoryStrata.search, ["self", "query: str", "limit: int = 10"], []),
        (
            Finding,
            [
                *("code: Code", "path: str", "message: str", "line: int | None = None", "subject: str = ''"),
                "severity: Severity = <WARNING: 'warning'>",
            ],
            [],
        ),
        (
            Hit,
            [
                *("id: str", "path: str", "line: int", "stratum: str", "text: str", "score: float"),
                *("date: date | None", "status: str", "project: str | None"),
            ],
            [],
        ),
        (
            Suggestion,
            [
                *("id: str", "from_stratum: str", "to_stratum: str", "text: str", "reason: str"),
                *("evidence: tuple[Place, ...]", "destination: str"),
            ],
            [],
        ),
        (Inspection, INSPECTION_FIELDS, []),
        (
            Maintenance,
            [
                *INSPECTION_FIELDS,
                *("run: str | None", "changes: tuple[Action, ...]", "archived_count: int"),
                *("report_path: str | None", "diff: str | None"),
            ],
            [],
        ),
    ],
)
def test_a_signature_only_gains_what_is_optional(function, by_position, by_name):
    # Module names are not public, so they are left out.
    parameters = {
        re.sub(r"(\w+\.)+(?=\w)", "", str(parameter)): parameter
        for parameter in inspect.signature(function).parameters.values()
    }
    positional = [text for text, parameter in parameters.items() if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]
    assert positional[: len(by_position)] == by_position and set(by_name) <= set(parameters)
    added = [parameter for text, parameter in parameters.items() if text not in by_position + by_name]
    assert [parameter.name for parameter in added if parameter.default is parameter.empty] == []


def test_what_the_methods_return(busy):
    memory = MemoryStrata(vault_path=busy.root)
    inspection, maintenance, hits = memory.check(), memory.maintain(), memory.search("postgres")
    assert (type(inspection), type(maintenance), type(hits), type(hits[0])) == (Inspection, Maintenance, list, Hit)
    assert (inspection.date, inspection.ok, hits[0].date) == (date(2026, 3, 31), False, date(2026, 3, 20))
    assert set(AREAS) <= set(inspection.health) and inspection.health["link_integrity"] == "warn"
    assert type(inspection.findings) is type(inspection.suggestions) is type(maintenance.changes) is tuple
    [suggestion] = inspection.suggestions
    assert (type(suggestion), suggestion.from_stratum, suggestion.to_stratum) == (Suggestion, "L4", "L3")
    assert [(place.path, place.line) for place in suggestion.evidence] == [("10-journal/2026-03-30.md", 1)]
    changes = [(change.kind, change.path, change.text, change.id) for change in maintenance.changes]
    assert ("archived", MEMORY, "Queue", "7c26692016") in changes
    assert memory.init_project(name="borealis") is None
    with pytest.raises(StrataError):
        memory.check(project="nothing")


def test_a_finding_has_a_key_and_says_whether_it_needs_attention(vault):
    vault.memory("- **Slow**: see [[Gone]] [last_used: 2026-03-10]\n")
    findings = MemoryStrata(vault.root).check().findings
    assert [(finding.key, finding.severity, finding.needs_attention) for finding in findings] == [
        (("link-missing-note", MEMORY, "Gone"), "warning", True),
        (("entry-rarely-used", MEMORY, "Slow"), "info", False),
    ]
    assert findings[0].code == findings[0].code.value == "link-missing-note" and len(set(findings)) == 2


# Ids, which programs, ledgers and `.strata/` all keep


@pytest.mark.parametrize(
    ("path", "text", "ids"),
    [
        (MEMORY, "- Billing uses postgres", ["b7b5bc9ad0"]),
        (STATUS, "- Billing uses postgres", ["702a44d22f"]),
        (MEMORY, "- **Build command**: `make fast` [last_used: 2026-03-01] ⚡", ["1c201fa4a8"]),
        (MEMORY, "- Never deploy on Fridays #pinned ^fridays", ["8437747985"]),
        (MEMORY, "- 10:30 Decided on 2026-03-02 not to use [[Kafka|the broker]]", ["3bce4398b1"]),
        (MEMORY, "- [x] Café Zürich moved", ["928d427655"]),
        (MEMORY, "- The gateway is 192.0.2.1 [subject:: gateway] [valid_from:: 2026-03-10]", ["4d298f1d2d"]),
        (MEMORY, "A paragraph\nof two lines.", ["2c71e7f7ba"]),
        (MEMORY, "| Part | Count |\n| - | - |\n| bolt | 4 |", ["e0564b8b18"]),
        (MEMORY, "### Old plan [last_used: 2026-03-20]", ["c62444b46d"]),
        (MEMORY, "- Servers\n  - web1 in Dublin", ["048c959008", "e3da4cace2"]),
        (MEMORY, "- Twin\n- Twin", ["8fb7574205", "5f7eb204d3"]),
        (MEMORY, "- **横屏**：产品默认横屏使用 #决定 [last_used: 2026年3月1日]", ["5e92b8e046"]),
        (MEMORY, "- 不要在周五部署", ["a5ce0458ed"]),
        ("20-projects/灯塔/开发状态.md", "- 不要在周五部署", ["b5c364d26a"]),
        ("10-journal/2026-03-30.md", "- 09:15 尚未确认使用消息队列", ["d26cd20a3a"]),
    ],
)
def test_entry_ids(empty, path, text, ids):
    empty.write(MEMORY, "")
    empty.write(path, text + "\n")
    assert [hit["id"] for hit in sorted(empty.search("--since 2000-01-01"), key=lambda hit: hit["line"])] == ids


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("The atlas staging database listens on port 5544", "50dae75b"),
        ("10:30 The atlas staging database listens on port 5544", "50dae75b"),
        ("The atlas staging database listens on port 5544 #infra", "50dae75b"),
        ("No deploys on Fridays because support is offline.", "a7892e6b"),
        ("The VPN certificate expires on 2026-06-01.", "7a80dea6"),
        ("[x] atlas: released version 2.0 #milestone", MILESTONE),
        ("atlas 的测试数据库监听 5544 端口", "9b13ceaf"),
        ("09:15 生产环境部署必须先备份数据库。 #运维", "8c15a29c"),
        ("生产环境不能在周五部署数据库。", "69950028"),
        ("atlas 2.0 于 2026年3月25日 正式上线", "9784a20d"),
        ("The atlas staging database does not listen on port 5544", "50dae75b"),
    ],
)
def test_the_ids_of_what_rises_from_journals(vault, line, name):
    vault.project()
    for day in ("03-25", "03-28"):
        vault.journal(day, f"- {line}\n")
    assert [suggestion["id"] for suggestion in vault.suggestions()] == [name]


def test_the_ids_of_what_rises_from_a_project(vault):
    vault.project(
        status="- **Radio module**: confirmed on 2026-01-05 to be the QX7\n- 2026-01-05 确认使用增量编译方案\n",
        core="- The user prefers short commit messages\n",
    )
    assert {suggestion["id"] for suggestion in vault.suggestions()} == {"057e267b", "b60ab627", "a39839cc"}


def test_the_id_of_what_moves_down(vault):
    vault.project()
    vault.write("strata.yaml", "memory_max_lines: 12\n")
    vault.memory("- **Board**: atlas is on rev C [last_used: 2026-03-20]\n" + "  - a detail\n" * 6)
    assert [suggestion["id"] for suggestion in vault.suggestions()] == ["202b5ace"]
