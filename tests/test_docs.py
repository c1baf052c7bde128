"""The docs are kept true: their examples run, and their tables match the code."""

import re
import shlex
import shutil

import pytest

from strata.cli import SECTIONS, cli
from strata.model.finding import Code
from strata.model.settings import Settings, UserSettings
from strata.records.settings_file import load_settings
from strata.report.names import FINDINGS
from tests.vaults import REPOSITORY, STATUS, Vault

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *sorted((REPOSITORY / "docs").glob("*.md"))]

# For each console example, a pattern for what it prints. A new example needs one.
PRINTS = {
    "init ~/memory": r"created 00-brain/MEMORY.md.*is ready, in the strata layout",
    "init-project atlas": r"created 20-projects/atlas/",
    'remember "Invoices go out on the 3rd" --project atlas': r"^captured 00-brain/inbox.md: Invoices",
    "maintain --dry-run": r"\+\+\+ 20-projects/atlas/dev-status.md\n.*\n\+- Invoices go out.*nothing was written",
    "maintain": r"filed 20-projects/atlas/dev-status.md: Invoices.*Report: 10-journal/maintenance/2026-03-31.md",
    "search invoices": r"^20-projects/atlas/dev-status.md:\d+  L3 [^\n]*\n +Invoices go out on the 3rd\n",
    'search "where is the gateway?"': r"^[^\n]*\n +The office gateway is 192.0.2.77\n.*superseded\n[^\n]*192.0.2.1\n$",
    "search --recent-decisions --project beacon": r"^([^\n]*\n +Decided to stagger beacon's wake times[^\n]*\n)+$",
    "search release --tag milestone --since 2026-03-01 --count": r"^3\n$",
    "context --project atlas --budget 2000": r"^(?!.*Radio module).*Anchors and preferences.*Invoicing.*Build command",
    'context --query "where is the gateway?"': r"^(?!.*192.0.2.1\b).*For this task.*192.0.2.77",
    "connect claude --dry-run": r"\.claude\.json.*mcpServers.*settings\.json.*SessionStart.*nothing was written",
    "connect codex --project atlas": r"\n\+\[mcp_servers.strata\].*Done",
    "connect codex --remove": r"\n-\[mcp_servers.strata\].*Done",
    "tidy": r"^Nothing to tidy",
    "tidy --yes": r"^Nothing to tidy",
    "review": r"L3 → L2  \*\*Radio module.*L4 → L3  Confirmed that the beacon gateway",
    "review --explain coffee": r"coffee machine[^\n]*\n +not suggested[^\n]*\n +score [^\n]*own\.obligation",
    'remember "The office gateway is 192.0.2.99" --subject office:gateway': r"^captured 00-brain/inbox.md",
    "history office:gateway": r"superseded .*2\.1 .*to 2026-03-31  superseded .*2\.77 .*now +active .*2\.99 ",
    "history office:gateway --as-of 2026-03-01 --known-on 2026-03-10": r"^2026-02-18 to [^\n]*192.0.2.1 [^\n]*\n$",
    'forget "guest wi-fi" --reason "no longer true"': r"^withdrawn 30-knowledge/Networking.md",
    "undo": r"reinstated 30-knowledge/Networking.md",
    'erase "legacy queue" --dry-run': r"^Erasing touches:.*60-learnings/archive/2026-03-20.md.*the caches\n$",
    'erase "legacy queue" --yes': r"Receipt .*archive: completed.*git history: unevaluated",
    "links --broken": r"Network notes  \(no such note; --fix makes it 30-knowledge/Networking\)\n1 broken link",
    "links --fix --dry-run": r"\n\+[^\n]*\[\[Networking\|Network notes\]\]",
    "links --backlinks MEMORY": r"^(AGENTS.md:\d+  MEMORY → 00-brain/MEMORY.md\n)+\d+ links",
    "links --orphans": r"^(?!.*10-journal/2026).*30-knowledge/Networking.md",
    "export memory.pam.json --sign": r"Exported \d+ entries.\nLeft out 1 private entry.\nPublic key: [0-9a-f]{64}",
    "import memory.pam.json --verify": r"^The file is verified. It is signed with your own key.\n$",
    "import memory.pam.json --dry-run": r"The vault has all of it already",
    "log --limit 3": r"^(\d+-\w+  2026-03-[^\n]*\n(    [^\n]*\n)*){3}$",
    "undo --dry-run": r"^--- .*\n@@ ",
    "service install --dry-run": r"systemd/user/strata-strata-demo-\w+.service\n.*ExecStart=.* daemon --vault ",
    "status": r"Daemon: +not running.*Last run: 2026-03-31.*Next due: 2026-0(3-31|4-01) 09:30.*warn: journals",
}
# For each example that writes, patterns for files under the home folder afterwards. The others must write nothing.
LEAVES = {
    "init ~/memory": {"memory/00-brain/MEMORY.md": "## Anchors"},
    "init-project atlas": {
        "memory/20-projects/atlas/project-core.md": "dev-status",
        "memory/20-projects/atlas/dev-status.md": "project-core",
    },
    'remember "Invoices go out on the 3rd" --project atlas': {"memory/00-brain/inbox.md": "Invoices go out"},
    "maintain": {"memory/20-projects/atlas/dev-status.md": "Invoices", "memory/00-brain/inbox.md": "^(?!.*Invoices)"},
    "connect codex --project atlas": {".codex/config.toml": '"--project", "atlas"', ".codex/AGENTS.md": "Invoicing"},
    "connect codex --remove": {".codex/config.toml": "^$", ".codex/AGENTS.md": "^$"},
    'remember "The office gateway is 192.0.2.99" --subject office:gateway': {
        "strata-demo/00-brain/inbox.md": r"192.0.2.99 .*\[valid_from:: 2026-03-31\].*\[recorded:: 2026-03-31\]"
    },
    'forget "guest wi-fi" --reason "no longer true"': {
        "strata-demo/30-knowledge/Networking.md": "(?i)^(?!.*guest wi-fi).",
        "strata-demo/60-learnings/archive/withdrawn.md": "(?i)guest wi-fi",
        "strata-demo/00-brain/withdrawals.md": "(?i)^(?!.*guest wi-fi).*reason:: no longer true",
    },
    "undo": {"strata-demo/30-knowledge/Networking.md": "(?i)guest wi-fi"},
    'erase "legacy queue" --yes': {
        "strata-demo/60-learnings/archive/2026-03-20.md": "(?i)^(?!.*legacy queue)",
        "strata-demo/00-brain/erasures.md": r"\*\*erased\*\*",
    },
    "export memory.pam.json --sign": {"memory.pam.json": '"root_hash": "blake3:', ".config/strata/signing-key": "."},
}


def notes_and_host_files(home):
    # Any command that may write clears old displaced copies, even when it has nothing to do.
    return {path: data for path, data in Vault(home).tree().items() if not re.search(r"^\.cache/|/displaced/", path)}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def rows(page):
    return re.findall(r"(?m)^\| `([^`]+)` \|(.*)\|$", (REPOSITORY / "docs" / page).read_text())


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console") + blocks(page, "python")], ids=lambda page: page.name
)
def test_the_examples_run_on_the_demo(page, home, tmp_path_factory):
    made = tmp_path_factory.getbasetemp() / "demo"
    if not made.exists():
        Vault(home).run(f"demo '{made}'")
    vault = Vault(shutil.copytree(made, home / "strata-demo"))
    for line in re.findall(r"(?m)^\$ (.*)", "".join(blocks(page, "console"))):
        program, *arguments = shlex.split(line.replace("~", str(home)), comments=True)
        if program == "export":
            vault = Vault(home / arguments[0].rpartition("/")[2])
        else:
            example = line.partition(" #")[0].strip().removeprefix("strata ")
            before = notes_and_host_files(home)
            printed = vault.run(shlex.join(arguments), code=1 if "--broken" in arguments else 0).out
            assert re.search(PRINTS[example], printed, re.DOTALL), (line, printed)
            after = notes_and_host_files(home)
            assert (after != before) == (example in LEAVES), line
            for path, pattern in LEAVES.get(example, {}).items():
                assert re.search(pattern, after.get(path, b"").decode(), re.DOTALL), (line, path)
    for source in blocks(page, "python"):
        names = {}
        exec(source, names)
        if check := names.get("empty_statuses"):
            vault.write(STATUS, "# Status\n")
            assert [finding.path for finding in check(vault.snapshot())] == [STATUS]
        else:
            assert "gateway" in names["hit"].text


def test_every_finding_has_its_row_and_its_title():
    assert [code for code, _ in rows("findings.md")] == list(Code) == list(FINDINGS)


def test_every_command_has_its_row_and_an_example():
    summaries = {name: summary for commands in SECTIONS.values() for name, summary in commands.items()}
    assert set(summaries) == {row.split()[0] for row, _ in rows("commands.md")}
    for name, summary in summaries.items():
        command = cli.get_command(None, name)
        assert (command.name, command.help.partition("\n")[0]) == (name, summary)
        assert f"strata {name}" in command.help


def test_every_setting_has_its_row_with_its_real_default(empty):
    table = rows("settings.md")
    assert [key for key, _ in table] == [*Settings.__struct_fields__, *UserSettings.__struct_fields__]
    empty.write(
        "strata.yaml",
        "".join(f"{key}: {rest.split('|')[0].strip(' `')}\n" for key, rest in table[: len(Settings.__struct_fields__)]),
    )
    assert load_settings(empty.root) == Settings()


def test_the_templates_settings_show_the_real_defaults(empty):
    empty.write(
        "strata.yaml", re.sub(r"(?m)^# (?=[a-z_]+:)", "", (REPOSITORY / "vault-template/strata.yaml").read_text())
    )
    assert load_settings(empty.root) == Settings()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for name, fragment in re.findall(r"\]\(([\w/.-]+\.md)(?:#([\w-]+))?\)", page.read_text()):
        titles = re.findall(r"(?m)^#+ (.*)", (page.parent / name).read_text())
        slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        assert not fragment or fragment in slugs
