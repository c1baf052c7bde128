import json
import sys

import pytest

from tests.vaults import REVIEW, STATUS


@pytest.fixture
def model(vault, home):
    vault.project()
    vault.journal(
        "03-30",
        "- The vendor said that invoices need a purchase order\n- Pay is low #private\n"
        "- Connected with postgres://app:Vq8madeUpPass@db.example.com/main\n",
    )

    def script(source, timeout=60):
        (home / "model.py").write_text(f"import sys, time\nopen('asked', 'w').write(sys.stdin.read())\n{source}")
        config = home / ".config/strata/config.yaml"
        config.parent.mkdir(parents=True)
        command = [sys.executable, str(home / "model.py"), "; touch shell"]
        config.write_text(json.dumps({"model_command": command, "model_timeout_seconds": timeout}))

    return script


def test_only_a_proposal_with_real_evidence_joins_the_review(vault, home, model):
    proposals = [
        {
            "text": "Invoices need a purchase order ![[x]]",
            "quote": "invoices need a purchase order",
            "project": "atlas",
        },
        {"text": "The vendor gives a discount", "quote": "we get ten percent off"},
        {"text": "The gate opens with the blue badge", "quote": "gate wants the blue badge"},
    ]
    model(f"print('```json', {json.dumps({'proposals': proposals})!r}, '```', sep='\\n')")
    vault.run("remember 'Apparently that old gate wants the blue badge, says facilities, always'")
    suggestions = vault.maintain()["suggestions"]
    assert suggestions[0]["evidence"] == [{"path": "10-journal/2026-03-30.md", "line": 1, "last_line": 1}]
    assert "discount" not in vault.read(REVIEW) and "purchase order" in vault.read(REVIEW)
    asked = (home / "asked").read_text()
    assert "blue badge" in asked and "Pay is low" not in asked and "Vq8" not in asked and not (home / "shell").exists()
    vault.run(f"accept {suggestions[0]['id']}")
    assert "purchase order" in vault.read(STATUS) and "![[" not in vault.read(STATUS)


@pytest.mark.parametrize(
    ("source", "timeout", "cause"),
    [
        ("sys.exit(3)", 60, "exited with 3"),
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
    assert {"version", "instructions", "date", "projects", "notes", "sheet", "memories", "passages"} < asked.keys()
    assert asked["dropped"][0]["proposal"] == wrong and "has 2" in asked["dropped"][0]["cause"]
    assert not vault.run("curate --json").json["passages"]


def test_a_command_that_knows_no_worksheet_does_not_use_it_up(vault, model):
    model("print('[]')")
    vault.maintain()
    assert vault.run("curate --json").json["passages"]


def test_a_command_that_knows_no_worksheet_is_not_run_with_no_notes(vault, home, model):
    model("print('[]')")
    vault.maintain("2026-04-10")
    assert not (home / "asked").exists()
