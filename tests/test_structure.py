"""What keeps each idea in its one home, where import-linter cannot see it."""

import ast
import re

from strata.hosts.table import HOSTS
from strata.vault.layouts import LAYOUTS
from tests.vaults import REPOSITORY

PACKAGE = REPOSITORY / "strata"
SOURCES = {file.relative_to(PACKAGE).as_posix(): file.read_text() for file in PACKAGE.rglob("*.py")}


def files_with(pattern):
    return {name for name, source in SOURCES.items() if re.search(pattern, source)}


def test_few_of_stratas_own_imports_stand_inside_functions():
    functions = [
        node for source in SOURCES.values() for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)
    ]
    imports = {
        node for function in functions for node in ast.walk(function) if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert 0 < sum(bool(re.match(r"\w+ strata\b", ast.unparse(node))) for node in imports) <= 20


def test_only_the_rule_of_visibility_acts_on_privacy():
    """The others work the mark out, or carry it along with an entry that they store."""
    assert files_with(r"\.private\b|\bis_current\(") == {
        "memory/visibility.py",
        "markdown/lead_ins.py",
        "memory/anchors.py",
        "memory/facts.py",
        "plans/decay.py",
        "plans/forget.py",
        "plans/importing.py",
        "plans/inbox.py",
        "portable/to_pam.py",
        "portable/untrusted.py",
        "recall/index.py",
        "records/archive.py",
        "memory/sightings.py",
    }


def test_no_code_asks_for_a_host_or_a_layout_by_name():
    assert files_with(rf"\"(?:{'|'.join(HOSTS)})\"") == {"hosts/table.py"}
    assert files_with(rf"\"(?:{'|'.join(LAYOUTS.keys() - {'strata'})})\"") == {"vault/layouts.py"}
