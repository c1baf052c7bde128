"""A host's files with Strata added to them, or taken out again."""

import json
from pathlib import Path

from strata.hosts import blocks, config_files
from strata.hosts.additions import hook_setting, prompt_hook_setting, server_setting
from strata.hosts.config_files import Setting
from strata.hosts.table import Host
from strata.markdown.lines import newline_of
from strata.model.errors import StrataError
from strata.records.connections import Connection, Connections, connections_file, read_connections
from strata.report.diff import diff
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.local import store


class Setup:
    """Starts from the files as they would be without Strata, so that connecting twice connects once."""

    def __init__(self, host: Host, code_folder: Path | None) -> None:
        self._host = host
        self._folder = str(code_folder or "")
        self._files = host.files(code_folder)
        self._connections = read_connections()
        self._earlier = next(filter(self._is_this_one, self._connections), None)
        self._connections = [connection for connection in self._connections if not self._is_this_one(connection)]
        self._before = {file: file.read_bytes() if file.exists() else None for file in self._files if file}
        self._after = {file: self._without_strata(file, data) for file, data in self._before.items()}

    def connect(self, vault: Snapshot, project: str, *, block: bool, recall: bool) -> None:
        hooks = None if block else self._files.hooks
        absent = [file for file, data in self._after.items() if data is None]
        servers, instructions, root = self._files.servers, self._files.instructions, str(vault.root)
        inserted = {servers: self._add_setting(servers, server_setting(self._host, root, project))}
        if hooks:
            inserted[hooks] = self._add_setting(hooks, hook_setting(root, project))
        else:
            inserted[instructions] = self._add_block(instructions, vault, project)
        prompt_hook = ""
        if recall:
            if not self._files.hooks:
                raise StrataError(f"--recall needs a prompt hook, which {self._host.name} does not have.")
            prompt_hook = self._add_setting(self._files.hooks, prompt_hook_setting(root, project))
            inserted.setdefault(self._files.hooks, "")
        connection = Connection(
            host=self._host.name,
            folder=self._folder,
            vault=root,
            project=project,
            block="" if hooks else str(instructions),
            inserted={str(file): text for file, text in inserted.items()},
            created=tuple(str(file) for file in inserted if file in absent),
            prompt_hook=prompt_hook,
        )
        self._connections.append(connection)

    def diff(self) -> str:
        """Without context lines: a host's file can hold other servers' keys."""
        return "".join(
            diff(
                str(file),
                _a_value_a_line(file, self._before[file]),
                _a_value_a_line(file, self._after[file]),
                context=0,
            )
            for file in self._changed()
        )

    def write(self) -> None:
        for file in self._changed():
            files.replace_unless_changed(file, self._before[file], self._after[file])
        if self._connections:
            store(connections_file(), Connections(connections=tuple(self._connections)))
        else:
            files.remove(connections_file())

    def _changed(self) -> list[Path]:
        return [file for file in self._before if self._after[file] != self._before[file]]

    def _is_this_one(self, connection: Connection) -> bool:
        return connection.host == self._host.name and connection.folder == self._folder

    def _inserted_earlier(self, file: Path) -> str:
        return self._earlier.inserted.get(str(file), "") if self._earlier else ""

    def _add_setting(self, file: Path, setting: Setting) -> str:
        """Returns the text that it inserted."""
        is_toml = file.suffix == ".toml"
        try:
            old = (self._after[file] or b"").decode()
            if not is_toml and not old.strip():
                old = "{}\n"
            new = config_files.added(old, setting, toml=is_toml)
        except ValueError as error:
            raise _refusal(file, error) from None
        self._after[file] = new.encode()
        return config_files.insertion(old, new)

    def _add_block(self, file: Path, vault: Snapshot, project: str) -> str:
        """Returns the line ends that set it off."""
        old = self._after[file] or b""
        block = blocks.block_for(vault, project, old)
        if around := blocks.split_block(self._before[file] or b""):
            # The block stays where its user put it.
            above, below = around
            self._after[file] = above + block + below
            return self._inserted_earlier(file)
        gap = b""
        if old:
            gap = newline_of(old) if old.endswith(b"\n") else newline_of(old) * 2
        self._after[file] = old + gap + block
        return gap.decode()

    def _without_strata(self, file: Path, data: bytes | None) -> bytes | None:
        if data is None:
            return None
        if file == self._files.instructions:
            rest = blocks.without_block(data, self._inserted_earlier(file).encode())
        else:
            rest = self._without_setting(file, data)
        was_created = self._earlier is not None and str(file) in self._earlier.created
        return None if was_created and rest.strip() in (b"", b"{}") else rest

    def _without_setting(self, file: Path, data: bytes) -> bytes:
        """The last to be added goes first."""
        added = [(server_setting(self._host), self._inserted_earlier(file))]
        if file != self._files.servers:
            prompt_hook = self._earlier.prompt_hook if self._earlier else ""
            added = [(prompt_hook_setting(), prompt_hook), (hook_setting(), self._inserted_earlier(file))]
        try:
            rest = data.decode()
            for setting, inserted in added:
                rest = config_files.removed(rest, setting, inserted, toml=file.suffix == ".toml")
        except ValueError as error:
            raise _refusal(file, error) from None
        return rest.encode()


def _a_value_a_line(file: Path, data: bytes | None) -> bytes | None:
    """JSON spread over lines. In a file of one line, the diff would show all of it, other servers' keys too."""
    if file.suffix != ".json" or not data or not data.strip():
        return data
    return json.dumps(json.loads(data), indent=2, ensure_ascii=False).encode(errors="replace")


def _refusal(file: Path, error: ValueError) -> StrataError:
    cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else error
    return StrataError(f"{file} cannot be edited: {cause}. Nothing was changed.")
