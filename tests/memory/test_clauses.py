"""`forget` and `--replaces` take no statement that was not named. The names are made up."""

import pytest

from tests.vaults import MEMORY

COMMANDS = ["forget '{}'", "remember 'Something else entirely' --replaces '{}'"]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ("- Dana works in Lisbon, is allergic to peanuts, and reports to Ola.", "works in Lisbon"),
        ("- 小王住在上海，对花生过敏，经理是老李。", "住在上海"),
        ("- Lena plays cello — takes tablets daily", "plays cello"),
        ("- Jack: drives a van | blood type O | two kids", "drives a van"),
        ("- Pia teaches yoga\n  Has a new pacemaker", "teaches yoga"),
        ("| Name | Town | Allergy |\n| - | - | - |\n| Ola | Bergen | sesame |", "Bergen"),
    ],
)
def test_one_of_several_is_refused(vault, command, entry, named):
    vault.memory(f"{entry}\n")
    before = vault.read(MEMORY)
    assert "also says" in vault.run(command.format(named), code=2).err and vault.read(MEMORY) == before


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ("- The guest network is slow, because of the old router", "guest network"),
        ("- Pia teaches yoga in the\n  old town hall", "teaches yoga"),
        ("| Name | Town |\n| - | - |\n| Ola | Bergen |", "Ola"),
    ],
)
def test_a_whole_one_is_taken(vault, command, entry, named):
    vault.memory(f"{entry}\n")
    vault.run(command.format(named))
    assert named not in vault.run("context").out


def test_what_was_forgotten_bars_no_other_subject(vault):
    vault.memory("- Backups run nightly\n")
    vault.run("forget 'Backups run'")
    vault.run("remember 'Photo backups run nightly'")
    assert "was withdrawn" in vault.run("remember 'Backups run nightly at home'", code=2).err


def test_a_word_before_a_name_does_not_bring_back_what_was_forgotten(vault):
    vault.memory("- Dana takes quinoline daily\n")
    vault.run("forget quinoline")
    assert "was withdrawn" in vault.run("remember 'Aunt Dana takes quinoline daily'", code=2).err
