import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata import MemoryStrata, StrataError
from strata.vault.locate import cache_folder
from tests.vaults import EXPIRED, MEMORY


def texts(vault, arguments):
    return [hit["text"] for hit in vault.search(arguments)]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We are deploying with the blue script", "how do we deploy?"),
        ("Met at the Café Zürich", "cafe zurich"),
        ("产品默认横屏使用", "横屏"),
        ("产品默认横屏使用", "屏"),
        ("デプロイは金曜日に行う", "金曜日"),
        ("Use c++20 with -O2", 'c++20 "AND (NEAR*'),
    ],
)
def test_it_finds_the_entry_and_writes_nothing(vault, text, query):
    vault.memory(f"- Lunch is at noon\n- {text}\n")
    before = vault.tree()
    hit = MemoryStrata(vault.root).search(query, limit=5)[0]
    assert (hit.path, hit.line, hit.stratum, hit.text) == (MEMORY, 10, "L1", text)
    assert vault.tree() == before


@settings(max_examples=100)
@given(
    query=st.text() | st.lists(st.sampled_from(['"', "*", "(", "NOT ", "text:", "^", "-", "\0", "desk "])).map("".join)
)
def test_any_query_is_plain_text(vault, query):
    assert all(hit.text for hit in MemoryStrata(vault.root).search(query))


def test_it_is_always_current_and_survives_a_damaged_index(vault):
    vault.write("a.md", "Uses redis.\n")
    assert texts(vault, "redis") == ["Uses redis."]
    vault.write("a.md", "Uses kafka.\n")
    assert (texts(vault, "redis"), texts(vault, "kafka")) == ([], ["Uses kafka."])
    (cache_folder(vault.root) / "search.db").write_bytes(b"x" * 9_000)
    (vault.root / "a.md").rename(vault.root / "b.md")
    assert [hit["path"] for hit in vault.search("kafka")] == ["b.md"]


def test_filters(vault):
    vault.project(core="- Billing uses postgres\n")
    vault.journal("03-02", "- Decided on postgres long ago\n")
    vault.journal("03-31", "## Storage #infra/db\n- Chose postgres for atlas\n")
    vault.write(
        "30-knowledge/procedures/Vacuum.md", "---\ntags: infra\n---\n1. Vacuum postgres\n", modified="2026-01-01"
    )
    billing, old, new, vacuum = (
        "Billing uses postgres",
        "Decided on postgres long ago",
        "Chose postgres for atlas",
        "Vacuum postgres",
    )
    for flags, expected in {
        "--tag infra": {new, vacuum},
        "--project ATLAS": {billing, new},
        "--stratum l2": {billing},
        "--since 2026-03-10": {billing, new},
        "--today": {new},
        "--recent-decisions": {old, new},
        "--procedure": {vacuum},
    }.items():
        assert set(texts(vault, f"postgres {flags}")) == expected, flags
    assert (vault.search("postgres --count --limit 1"), len(vault.search("postgres --limit 1"))) == (4, 1)


def test_the_archive_is_marked_and_its_id_restores(vault):
    vault.memory(EXPIRED)
    vault.maintain()
    [hit] = vault.search("broker")
    assert (hit["stratum"], hit["status"]) == ("archive", "archived")
    assert vault.read(hit["path"]).splitlines()[hit["line"] - 1] == EXPIRED.strip()
    vault.run(f"restore {hit['id']}")
    assert [hit["path"] for hit in vault.search("broker")] == [MEMORY]


@pytest.mark.parametrize("filed", [True, False])
def test_a_superseded_fact_ranks_below_and_says_so(vault, filed):
    vault.run("remember 'gateway gateway old' --subject g", today="2026-03-01")
    vault.maintain()
    vault.run("remember 'The gateway in the hall is the new one' --subject g")
    if filed:
        vault.maintain()
    assert [hit["status"] for hit in vault.search("gateway")] == ["active", "superseded"]


def test_touch_renews_only_what_matched_well(vault):
    vault.memory(EXPIRED + "- **Old cache**: was memcached [last_used: 2026-01-10]\n")
    vault.search("'old broker' --touch")
    assert [change["text"] for change in vault.maintain()["changes"] if change["kind"] == "archived"] == ["Old cache"]


def test_search_by_meaning_is_off_until_asked_for(vault, home, monkeypatch):
    vault.memory("- The automobile is parked in the garage\n- Lunch is at noon\n")
    monkeypatch.setenv("HF_HOME", str(home / "models"))
    assert texts(vault, "car") == [] and not (home / "models").exists()
    try:
        hits = MemoryStrata(vault.root, semantic=True).search("car")
    except StrataError as error:
        pytest.skip(str(error))
    assert "automobile" in hits[0].text
    vault.append(MEMORY, "- The puppy needs a walk\n")
    assert texts(vault, "dog --semantic")[0] == "The puppy needs a walk"
