import json
import os
import struct
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata import MemoryStrata, StrataError
from strata.vault.locate import cache_folder
from tests.vaults import EXPIRED, MEMORY, STRATA, Vault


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
    memory = MemoryStrata(vault.root)
    memory.search(query)
    assert "Tidied the desk." in [hit.text for hit in memory.search(f"{query} tidied")]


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


def protobuf(*fields):
    """A message of (number, value) fields. Each integer and each length must be below 16,384."""

    def varint(number):
        return bytes([number] if number < 128 else [number % 128 + 128, number // 128])

    data = b""
    for number, value in fields:
        if isinstance(value, int):
            data += varint(number * 8) + varint(value)
        else:
            data += varint(number * 8 + 2) + varint(len(value)) + value
    return data


def use_tiny_model(home, name, *meanings):
    """Makes and names an ONNX model that looks each word up in a table, where the words of one meaning are alike."""
    vocabulary, table = {"[PAD]": 0, "[UNK]": 1}, [[0.1] + [0] * len(meanings)] * 2
    for number, words in enumerate(meanings, 1):
        for word in words.split():
            vocabulary[word] = len(table)
            table.append([1 if column == number else 0 for column in range(len(meanings) + 1)])
    floats, integers = 1, 7
    weights = b"".join(struct.pack("<f", weight) for row in table for weight in row)
    graph = protobuf(
        (1, protobuf((1, b"table"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))),
        (2, b"tiny"),
        (5, protobuf((1, len(table)), (1, len(table[0])), (2, floats), (8, b"table"), (9, weights))),
        (11, protobuf((1, b"input_ids"), (2, protobuf((1, protobuf((1, integers))))))),
        (12, protobuf((1, b"states"), (2, protobuf((1, protobuf((1, floats))))))),
    )
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    Vault(home).write(f"{name}/model.onnx", protobuf((1, 8), (7, graph), (8, protobuf((2, 13)))))
    Vault(home).write(f"{name}/tokenizer.json", json.dumps(tokenizer))
    Vault(home).write(".config/strata/config.yaml", json.dumps({"semantic_model": str(home / name)}))


CAR, PUPPY = "The automobile is parked in the garage", "The puppy needs a walk"


def test_search_by_meaning_is_off_until_asked_for(vault, home):
    use_tiny_model(home, "model", "car automobile", "dog puppy")
    vault.memory(f"- {CAR}\n- Lunch is at noon\n")
    assert (texts(vault, "car"), texts(vault, "car --semantic")) == ([], [CAR])
    assert [hit.text for hit in MemoryStrata(vault.root, semantic=True).search("car")] == [CAR]
    vault.write("strata.yaml", "semantic: true\n")
    assert (texts(vault, "car"), texts(vault, "car --no-semantic")) == ([CAR], [])


def test_search_by_meaning_follows_edits_filters_and_a_change_of_model(vault, home):
    use_tiny_model(home, "first", "car automobile", "dog puppy")
    vault.memory(f"- {CAR}\n")
    assert texts(vault, "dog --semantic") == []
    vault.append(MEMORY, f"- {PUPPY}\n")
    # A note written this instant is embedded anew at each search, which would hide the first model's stale vectors.
    time.sleep(0.05)
    assert (texts(vault, "dog --semantic"), texts(vault, "dog --semantic --stratum L4")) == ([PUPPY], [])
    use_tiny_model(home, "second", "car puppy", "dog automobile")
    assert texts(vault, "dog --semantic") == [CAR]


def test_a_model_that_cannot_be_loaded_is_named(vault, home):
    use_tiny_model(home, "model", "car automobile")
    (home / "model/model.onnx").write_text("not a model")
    with pytest.raises(StrataError, match="model could not be loaded"):
        MemoryStrata(vault.root, semantic=True).search("car")


def test_the_default_model_is_downloaded_when_asked_for_and_not_before(vault, home):
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    def search(*flags):
        # In a process of its own, since the hub's client reads its variables only once.
        environment = os.environ | {"HF_HOME": str(home / "models"), "HF_HUB_CACHE": str(home / "models/hub")}
        command = [*STRATA, "search", "car", "--json", "-v", vault.root, *flags]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return [hit["text"] for hit in json.loads(done.stdout)]

    vault.memory(f"- {CAR}\n- Lunch is at noon\n")
    assert search() == [] and not (home / "models").exists()
    # The hub's own client decides on the skip, so that no fault of Strata's can pass for a missing model.
    for file in ("onnx/model.onnx", "tokenizer.json"):
        try:
            get_hf_file_metadata(hf_hub_url("Xenova/all-MiniLM-L6-v2", file), timeout=30)
        except Exception as error:
            pytest.skip(f"The hub does not serve the model here: {error!r}")
    assert search("--semantic")[0] == CAR and list(home.glob("models/**/model.onnx"))
