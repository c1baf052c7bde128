from typing import ClassVar

import pytest

from strata.model.errors import NewerFormatError
from strata.records.formats import Record, read_record


class Pet(Record, frozen=True, kw_only=True):
    version: int = 3
    names: tuple[str, ...]

    migrations: ClassVar = {1: lambda old: {"name": old["title"]}, 2: lambda old: {"names": [old["name"]]}}


def read(tmp_path, text):
    (tmp_path / "pet.json").write_text(text)
    return read_record(tmp_path / "pet.json", Pet)


@pytest.mark.parametrize(
    "text", ['{"version": 1, "title": "cat"}', '{"version": 2, "name": "cat"}', '{"version": 3, "names": ["cat"]}']
)
def test_every_version_is_read_as_todays(tmp_path, text):
    assert read(tmp_path, text) == Pet(names=("cat",))


@pytest.mark.parametrize(
    "text", ["", "[]", '{"names": []}', '{"version": 1}', '{"version": 0}', '{"version": 2, "name": 7}']
)
def test_a_damaged_record_is_none(tmp_path, text):
    assert read(tmp_path, text) is None


def test_a_newer_version_is_refused(tmp_path):
    with pytest.raises(NewerFormatError, match="format 4"):
        read(tmp_path, '{"version": 4, "names": []}')
