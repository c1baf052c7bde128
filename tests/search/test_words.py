"""What a query matches, and where."""

import pytest

from strata import MemoryStrata
from tests.vaults import MEMORY


def found(vault, query):
    return [hit.text for hit in MemoryStrata(vault.root).search(query)]


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("C#", "The billing tool is in C#", "The driver is in C"),
        ("C++", "The renderer is in C++", "The billing tool is in C#"),
        ("ledger cache", "Call refreshLedgerCache after an import", "The ledger is in the safe"),
        ("refreshLedgerCache", "Call refreshLedgerCache first", "Refresh the cache of the ledger"),
        ("postgres", "Orders are in PostgreSQL", "The post comes at nine"),
        ('"blue green"', "We ship blue green on Fridays and other days", "Green and blue"),
        ("max_open_files", "Raise max_open_files on the build host first", "Open files at max"),
        ("10.0.0.7", "The printer is 10.0.0.7", "The scanner is 10.0.7.0"),
        ("bought", "We buy paper in bulk", "The bough broke"),
        ("किताब", "यह किताब अच्छी है", "कातिब आया"),
        ("שָׁלוֹם", "שלום לכולם", "שולחן"),
        ("ภาษาไทย", "เอกสารเป็นภาษาไทยทั้งหมด", "กาแฟ"),
        ("Rechnungen", "Die Rechnung kommt am Dritten", "Der Rechen steht im Schuppen"),
        ("facturas", "La factura llega el lunes", "El faro brilla"),
        ("sauvegardes", "La sauvegarde tourne la nuit", "Le sauvage dort"),
        ("серверами", "Сервер стоит в подвале", "Сердце бьётся"),
        ("Wo haben wir denn den Drucker?", "Drucker: Keller", "Wir haben den Tag gut verbracht, denn es war warm"),
        ("Où est-ce que nous avons le routeur ?", "Routeur : cave", "Nous avons ce que le chef a dit"),
        ("我们之前为什么换了路由器？", "路由器过热", "为什么之前没人说"),
    ],
)
def test_the_right_entry_is_first(vault, query, wanted, other):
    vault.memory(f"- {other}\n\n## Elsewhere\n\n- {wanted}\n")
    assert found(vault, query)[0] == wanted


def test_a_small_word_of_another_language_counts_in_an_english_question(vault):
    vault.memory("- The die is in the top drawer\n- The cutter is on the bench\n")
    assert found(vault, "where is the die?") == ["The die is in the top drawer"]


ASIDES = {
    "a property": "---\nvendor: Okapi Paper\n---\nText.\n",
    "code under a heading": "## Restart\n\n```sh\nsystemctl restart okapi\n```\n",
    "code with its lead-in": "Restart with:\n\n```sh\nsystemctl restart okapi\n```\n",
    "a folded block": "<details>\n<summary>Vendors</summary>\nOkapi sells paper\n</details>\n",
    "a folded callout": "> [!note]- Vendors\n> Okapi sells paper\n",
}


@pytest.mark.parametrize("text", ASIDES.values(), ids=ASIDES)
def test_what_is_no_entry_is_searched_too(vault, text):
    vault.write("30-knowledge/Office.md", text)
    assert [hit["path"] for hit in vault.search("okapi")] == ["30-knowledge/Office.md"]
    assert "okapi" in vault.run("context --query okapi").out.lower()


@pytest.mark.parametrize(
    "text",
    [
        "---\nvendor: Okapi Paper\nprivate: true\n---\nText.\n",
        "---\nvendor: Okapi Paper\n---\n#private\n\nText.\n",
        "## Mine #private\n\n### Restart\n\n```sh\nsystemctl restart okapi\n```\n",
        "<details>\n<summary>Vendors #private</summary>\n\nOkapi sells paper\n\n</details>\n",
        "**Vendors #private**\n\n<details>\n\n- Okapi sells paper\n\n</details>\n",
        *(f"## Mine #private\n\n{text}" for text in list(ASIDES.values())[2:]),
        *(f"<private>\n\n{text}\n</private>\n" for text in list(ASIDES.values())[1:]),
    ],
)
@pytest.mark.parametrize("path", [MEMORY, "30-knowledge/Office.md", "Loose.md"])
def test_and_keeps_its_privacy(vault, text, path):
    vault.write(path, text)
    assert [hit["path"] for hit in vault.search("okapi")] == [path]
    assert "okapi" not in vault.run("context --query okapi").out.lower()


@pytest.mark.parametrize("form", ["---\napi_key: {}\nname: okapi\n---\n", "## Okapi\n\n```\nAPI_KEY={}\n```\n"])
def test_a_credential_there_is_masked(vault, form):
    secret = "sk-ant-api03-" + "Zq8xW2" * 8
    vault.write(MEMORY, form.format(secret))
    shown = vault.run("search okapi").out + vault.run("context --query okapi").out
    assert MEMORY in shown and "Zq8xW2" not in shown


def test_what_follows_a_private_fold_is_public(vault):
    vault.memory("<details>\n<summary>Pay #private</summary>\n\nNine\n\n</details>\n\nOkapi sells paper\n")
    assert "Okapi" in vault.run("context").out


@pytest.mark.parametrize("lines", ["passwords:\n  - Zx81kkPq92", "server:\n  password: correct horse Zx81kkPq92"])
def test_a_property_whose_label_stands_apart_from_its_credential_is_left_out(vault, lines):
    vault.write("Loose.md", f"---\nname: okapi\n{lines}\n---\n")
    assert found(vault, "okapi") == ["name: okapi"]


def test_forgotten_words_do_not_return_as_code_or_as_a_property(vault):
    words = "The alarm code is 4471 zanzibar"
    code = f"```\n# {words}\narm\n```\n"
    vault.write(MEMORY, f"---\ndoor: {words}\n---\n- {words}\n- Lunch is at noon\n\n## Setup\n\n{code}")
    vault.write("Loose.md", f"To set the alarm:\n\n{code}")
    vault.run("forget 'alarm code' --yes")
    assert "4471" not in vault.run("context --query 'alarm code'").out
