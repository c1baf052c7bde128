"""`connect`: sets a host up, or takes that back."""

from pathlib import Path

from strata.agents import config_files
from strata.agents.hosts import files_of, settings_for
from strata.app import blocks
from strata.app.blocks import Connection
from strata.app.session import Session
from strata.markdown.lines import newline_of
from strata.model.errors import StrataError
from strata.report.diff import diff
from strata.writer import files

_Contents = dict[Path, bytes | None]


def connect(session: Session, host: str, folder: Path | None, project: str, *, block: bool, dry_run: bool) -> str:
    """Returns the diff. It starts from the files as they would be without Strata, so doing it twice does it once."""
    vault = session.snapshot()
    project = vault.project(project).name if project else ""
    places = files_of(host, folder)
    before, contents = _without_strata(host, folder)
    created, inserted = [], {}
    uses_block = block or not places.hooks
    settings = settings_for(host, places._replace(hooks=None) if uses_block else places, str(session.root), project)
    for file in [*settings, *[places.instructions] * uses_block]:
        old = contents[file] or b""
        if file in settings:
            text = _text(file, old)
            try:
                new = config_files.added(text, settings[file], toml=file.suffix == ".toml")
            except ValueError as error:
                raise _refusal(file, error) from None
            inserted[str(file)] = config_files.insertion(
                text if text.strip() or file.suffix == ".toml" else "{}\n", new
            )
            data = new.encode()
        else:
            gap = newline_of(old) * (2 - old.endswith(b"\n")) if old else b""
            inserted[str(file)], data = gap.decode(), old + gap + blocks.block_for(session, project, old)
            if around := blocks.split_block(before[file] or b""):
                # The block stays where its user put it.
                earlier = _connection(host, folder)
                inserted[str(file)] = earlier.inserted.get(str(file), "") if earlier else ""
                data = around[0] + blocks.block_for(session, project, old) + around[1]
        created += [str(file)] * (contents[file] is None)
        contents[file] = data
    record = Connection(
        host,
        str(folder or ""),
        str(session.root),
        project,
        str(places.instructions) * uses_block,
        inserted,
        tuple(created),
    )
    return _apply(before, contents, [*_others(host, folder), record], dry_run)


def disconnect(host: str, folder: Path | None, *, dry_run: bool) -> str:
    return _apply(*_without_strata(host, folder), _others(host, folder), dry_run)


def _connection(host: str, folder: Path | None) -> Connection | None:
    return next((each for each in blocks.connections() if (each.host, each.folder) == (host, str(folder or ""))), None)


def _others(host: str, folder: Path | None) -> list[Connection]:
    return [each for each in blocks.connections() if (each.host, each.folder) != (host, str(folder or ""))]


def _without_strata(host: str, folder: Path | None) -> tuple[_Contents, _Contents]:
    """The host's files as they are, and as they would be with all that Strata added taken out."""
    places, earlier = files_of(host, folder), _connection(host, folder)
    settings = settings_for(host, places, "", "")
    before: _Contents = {
        file: file.read_bytes() if file.exists() else None for file in [*settings, places.instructions]
    }
    contents = dict(before)
    for file, data in before.items():
        inserted = earlier.inserted.get(str(file), "") if earlier else ""
        if data and file in settings:
            try:
                data = config_files.removed(
                    _text(file, data), settings[file], inserted, toml=file.suffix == ".toml"
                ).encode()
            except ValueError as error:
                raise _refusal(file, error) from None
        elif data and (around := blocks.split_block(data)):
            data = around[0].removesuffix(inserted.encode()) if not around[1] else around[0] + around[1]
        is_left_empty = earlier and str(file) in earlier.created and (data or b"").strip() in (b"", b"{}")
        contents[file] = None if is_left_empty else data
    return before, contents


def _apply(before: _Contents, after: _Contents, connections: list[Connection], dry_run: bool) -> str:
    changed = {file: data for file, data in after.items() if data != before[file]}
    if not dry_run:
        for file, data in changed.items():
            files.replace_unless_changed(file, before[file], data)
        blocks.save_connections(connections)
    # Without context lines: a host's file can hold other servers' keys.
    return "".join(diff(str(file), before[file], data, context=0) for file, data in changed.items())


def _text(file: Path, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise _refusal(file, ValueError("it is not UTF-8")) from None


def _refusal(file: Path, error: ValueError) -> StrataError:
    return StrataError(f"{file} cannot be edited: {error}. Nothing was changed.")
