import pytest


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("- **What**: moved the database\n- **Outcome**: done\n", True),
        ("**What**: moved the database\n**How**:\n**Outcome**: done\n", True),
        ("## Move\n### What\nMoved the database\n### Outcome\nDone\n", True),
        ("- **What**: moved the database\n- **How**:\n  - dump\n  - load\n- **Outcome**: done\n", False),
        ("- **What**: moving the database\n- **Outcome**: in progress\n", False),
    ],
)
def test_finished_work_without_a_how(vault, text, flagged):
    vault.journal("03-30", text)
    assert vault.codes() == ["how-missing"] * flagged and vault.check()["ok"]


def test_a_how_to_that_recurs_until_it_has_a_procedure(vault):
    for day in ("03-25", "03-29"):
        vault.journal(day, "- How to renew the certificate: stop the proxy, run certbot, start the proxy\n")
    assert vault.codes() == ["procedure-missing"]
    vault.write("30-knowledge/procedures/Renew the certificate.md", "1. Stop the proxy\n2. Run certbot\n")
    assert vault.codes() == ["page-unlinked"]


def test_a_failure_that_repeats(vault):
    failures = [
        "2026-03-01: deployed without running migrations",
        "lost the badge",
        "2026-03-20: Deployed without running the migrations",
    ]
    vault.write("60-learnings/feedback.md", "".join(f"- {line}\n" for line in failures))
    assert [finding["line"] for finding in vault.findings("failure-repeated")] == [3]
