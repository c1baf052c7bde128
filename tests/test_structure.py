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
    """Beside the one step at which a program chooses its use case."""
    sources = (source for name, source in SOURCES.items() if name != "commands/memory_strata.py")
    functions = [
        node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)
    ]
    imports = {
        node for function in functions for node in ast.walk(function) if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert 0 < sum(bool(re.match(r"\w+ strata\b", ast.unparse(node))) for node in imports) <= 20


def test_only_the_rule_of_visibility_decides_who_sees_what_is_private():
    """Parsers work the mark out, and what writes or stores an entry keeps it. No reader asks for itself."""
    keepers = ("markdown/", "model/", "plans/", "portable/", "records/")
    assert {file for file in files_with(r"\.private\b|\bis_current\(") if not file.startswith(keepers)} == {
        "memory/visibility.py",
        "memory/anchors.py",
        "memory/facts.py",
        "memory/filing.py",
        "memory/private_copies.py",
        "memory/private_lines.py",
        "memory/sightings.py",
        "memory/sources.py",
        "search/rows.py",
    }


def test_no_code_asks_for_a_host_or_a_layout_by_name():
    names = "|".join({*HOSTS, *LAYOUTS} - {"strata"})
    tables = {"hosts/table.py", "vault/layouts.py", "conversations/stores.py"}
    # These names are keys in the hosts' own files.
    assert files_with(f'"(?:{names})"') == {
        *tables,
        "conversations/gemini.py",
        "hosts/bootstrap.py",
        "vault/host_limits.py",
    }
