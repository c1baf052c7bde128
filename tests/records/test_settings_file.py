import pytest

from strata.model.errors import StrataError
from strata.records.settings_file import load_settings, time_of_day


def load(vault, content):
    vault.write("strata.yaml", content)
    return load_settings(vault.root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_people_type_them(empty, encoding):
    text = (
        "---\r\nschedule: 12:30\r\nnotify: Yes\r\nworking_days: Monday, Tue\r\nauto_archive_days: '45'\r\ntimezone:\r\n"
    )
    settings = load(empty, text.encode(encoding))
    assert (settings.schedule, settings.notify, settings.auto_archive_days) == ("12:30", True, 45)
    assert settings.working_days == ("mon", "tue")


@pytest.mark.parametrize(("typed", "expected"), [("9:30", "09:30"), ("9.30 pm", "21:30"), ("12am", "00:00")])
def test_times(typed, expected):
    assert f"{time_of_day(typed):%H:%M}" == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("auto_arkive_days: 1", "Did you mean `auto_archive_days`"),
        ("auto_archive_days: soon", "auto_archive_days"),
        ("auto_archive_days: -1", "auto_archive_days"),
        ("stale_warning_days: 99", "stale_warning_days"),
        ("working_days: [someday]", "working_days"),
        ("schedule: 25:00", "schedule"),
        ("timezone: Mars/Base", "timezone"),
        ("notify: true\nnotify: false", "twice"),
        ("a:\n\t- b", "line 2"),
        ("notify:true", "space after the colon"),
        ("version: 2", "Upgrade Strata"),
        ("model_command: rm", "agents and sync tools"),
        ("paths: {archive: ../outside}", "paths.archive"),
        ("paths: {archive: /tmp}", "paths.archive"),
        ("paths: {archive: escape/x}", "paths.archive"),
        ("paths: {attic: x}", "paths.attic"),
    ],
)
def test_a_bad_setting_is_one_line_and_exit_2(vault, home, text, named):
    (vault.root / "escape").symlink_to(home)
    vault.write("strata.yaml", text)
    before = vault.tree()
    error = vault.run("maintain", code=2).err
    assert named in error and error.count("\n") == 1
    assert vault.tree() == before


def test_an_override_is_checked_too(empty):
    with pytest.raises(StrataError, match="auto_archive_days"):
        load_settings(empty.root, {"auto_archive_days": 0})
