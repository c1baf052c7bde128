"""A row of the table as the files that it means on this machine."""

from pathlib import Path
from typing import NamedTuple

from strata.hosts import config_files
from strata.hosts.table import FOLDER, HOSTS, Host, Instructions, Servers, Syntax
from strata.model.errors import StrataError
from strata.records.connections import Connection


class ServerList(NamedTuple):
    """Where servers are listed."""

    file: Path
    keys: tuple[str, ...]
    syntax: Syntax
    switch: str = ""


class Locations:
    """Those of one code folder or, without one, those of the user."""

    def __init__(self, host: Host, code_folder: Path | None) -> None:
        self._users_folder, places = host.users_places()
        if code_folder:
            if not host.of_a_code_folder:
                raise StrataError(f"{host.name} has no settings for one folder. Leave out --in.")
            places = host.of_a_code_folder
        self._host = host
        self.code_folder = code_folder
        self._has_its_own_servers = bool(code_folder and places.servers and not places.servers.is_the_users)
        self._folder = code_folder or self._users_folder
        self.servers = self._server_list(places.servers)
        self.instructions = places.instructions
        self.hooks = self._folder / places.hooks if places.hooks else None
        self.skill = self._folder / places.skill if places.skill else None
        self.bootstrap_hook = self._folder / places.bootstrap_hook if places.bootstrap_hook else None

    def is_shared(self, file: Path) -> bool:
        """Of the code folder's files. That of a start hook is always a personal one."""
        is_that_of_its_servers = self._has_its_own_servers and self.servers and file == self.servers.file
        return bool(self.code_folder and (is_that_of_its_servers or file == self.skill))

    def usual_instructions(self, instructions: Instructions) -> Path:
        return self._folder / instructions.file

    def all_instructions(self) -> list[Path]:
        """In the order in which the host looks for them."""
        if not (named := self.instructions):
            return []
        usual = self.usual_instructions(named)
        return [*map(usual.with_name, named.before), usual, *map(usual.with_name, named.after)]

    def most_bytes_of_instructions(self) -> int:
        """By the code folder's config, or else the user's, or else as usual."""
        kind = self.instructions or Instructions("")
        for servers in filter(None, [self.servers, Locations(self._host, None).servers] if kind.limit_set_by else ()):
            limit = config_files.value_at(config_files.document_in(servers.file, servers.syntax), [kind.limit_set_by])
            if isinstance(limit, int):
                return limit
        return kind.most_bytes

    def _server_list(self, servers: Servers | None) -> ServerList | None:
        if not servers:
            return None
        keys = tuple(str(self._folder) if key == FOLDER else key for key in servers.keys)
        folder = self._users_folder if servers.is_the_users else self._folder
        return ServerList(folder / servers.file, keys, servers.syntax, servers.switch)


def is_misplaced(connection: Connection) -> bool:
    """Of a block: its host has come to read another file, or a personal one was not yet used when it was made."""
    if not (host := HOSTS.get(connection.host)):
        return False
    places = Locations(host, Path(connection.folder) if connection.folder else None).all_instructions()
    read = next((file for file in places if file.is_file() and file.stat().st_size), None)
    return not read or read.resolve() != Path(connection.block).resolve()
