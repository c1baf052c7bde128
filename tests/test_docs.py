"""The docs are kept true: their examples run, and their tables match the code."""

import re
import shlex
import shutil

import pytest

from strata.cli import cli
from strata.model.finding import Code
from strata.model.settings import Settings, UserSettings
from strata.report.names import FINDINGS
from strata.vault.settings_file import load_settings
from tests.vaults import REPOSITORY, Vault

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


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
            assert vault.run(shlex.join(arguments), code=1 if "--broken" in arguments else 0).out.strip(), line
    for source in blocks(page, "python"):
        names = {}
        exec(source, names)
        assert names.get("hit") or list(names["empty_statuses"](vault.snapshot())) == []


def test_every_finding_has_its_row_and_its_title():
    assert [code for code, _ in rows("findings.md")] == list(Code) == list(FINDINGS)


def test_every_command_has_its_row_and_an_example():
    shown = {name: command for name, command in cli.commands.items() if not command.hidden}
    assert set(shown) <= {row.split()[0] for row, _ in rows("commands.md")}
    assert all(f"strata {name}" in command.help for name, command in shown.items())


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
        slugs = [
            title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", (page.parent / name).read_text())
        ]
        assert not fragment or fragment in slugs
