"""One host with Strata added to it, or taken out again."""

from contextlib import suppress
from pathlib import Path

from strata.hosts import blocks, config_files
from strata.hosts.added_lines import added_lines, note_what_is_written
from strata.hosts.additions import hook_addition, prompt_hook_addition, server_addition, skill, with_the_users_edits
from strata.hosts.bootstrap import NAMES, entry_addition, hook_files, needs_an_entry
from strata.hosts.commits import warnings_of_commits
from strata.hosts.draft import Draft
from strata.hosts.groups import require_groups_closed, require_no_group_reads
from strata.hosts.locations import Locations, ServerList
from strata.hosts.table import Host, Instructions
from strata.markdown.lines import newline_of
from strata.model.errors import StrataError
from strata.records.block_lines import block_lines_file
from strata.records.connections import Connection, Connections, connections_file, read_connections
from strata.vault.modes import closed_in_the_memory
from strata.vault.snapshot import Snapshot
from strata.writer import files
from strata.writer.local import store

_ONLY_A_HOOK = "OpenClaw gets a hook for private chats, and no block and no server, which would reach its groups."
_COST_OF_A_SERVER = (
    "If the agent writes MEMORY.md or USER.md in a turn in which it used one of these tools, OpenClaw stops loading "
    "that file for good. Deny `strata__*` to the groups of any channel that you add."
)


class Setup:
    """Starts from the files as they would be without Strata, so that connecting twice connects once."""

    def __init__(self, host: Host, code_folder: Path | None, vault: Snapshot | None) -> None:
        """By the vault, lines that others added to a block can be told from those of an old release."""
        self._vault = vault
        self._row = host
        self._written: tuple[Path, bytes] | None = None
        self.draft = Draft()
        self.remarks: list[str] = []
        """What the user should know, beside the diff."""
        self._at = Locations(host, code_folder)
        self._host, self._folder = host.name, str(code_folder or "")
        known = read_connections()
        self._earlier = next(filter(self._is_this_one, known), Connection("", "", "", "", "", {}, ()))
        self._others = [connection for connection in known if not self._is_this_one(connection)]
        self._new: Connection | None = None
        self._take_out()

    def connect(self, vault: Snapshot, project: str, *, block: bool, recall: bool, server: bool) -> None:
        at, root = self._at, str(vault.root)
        self._require_possible(block=block, recall=recall)
        has_a_server = not self._row.has_group_chats or self._may_have_a_server(is_asked_for=server)
        instructions = self._instructions_for() if block or not (at.hooks or at.bootstrap_hook) else None
        own_files = hook_files(at.bootstrap_hook, root, project) if at.bootstrap_hook else {}
        own_files |= {at.skill: skill(root, project, vault.layout.paths.journal)} if at.skill else {}
        absent = self._absent(at.servers and at.servers.file, at.hooks, instructions, *own_files)
        inserted, prompt_hook, hook_entry = {}, "", ""
        if at.servers and has_a_server:
            file, entry = at.servers.file, server_addition(at.servers, root, project)
            inserted[file] = self.draft.add(file, with_the_users_edits(entry, self.draft.original_value(file, entry)))
        if at.hooks and not block:
            inserted[at.hooks] = self.draft.add(at.hooks, hook_addition(root, project))
        if at.hooks and recall:
            prompt_hook = self.draft.add(at.hooks, prompt_hook_addition(root, project))
            inserted.setdefault(at.hooks, "")
        if instructions and at.instructions:
            inserted[instructions] = self._add_block(instructions, at.instructions, vault, project)
        if at.servers and at.bootstrap_hook:
            hook_entry = self._add_the_hooks_entry(at.servers.file)
            inserted.setdefault(at.servers.file, "")
        inserted |= {file: self._add_own_file(file, text) for file, text in own_files.items()}
        self._new = Connection(
            host=self._host,
            folder=self._folder,
            vault=root,
            project=project,
            block=str(instructions or ""),
            inserted={str(file): text for file, text in inserted.items()},
            created=tuple(str(path) for path in absent if any(file.is_relative_to(path) for file in inserted)),
            prompt_hook=prompt_hook,
            has_a_bootstrap_hook=bool(at.bootstrap_hook),
            hook_entry=hook_entry,
            is_asked_for=server,
        )
        self.remarks += warnings_of_commits(at, list(inserted), instructions)

    def write(self) -> None:
        if self._written:
            note_what_is_written(*self._written)
        self.draft.write()
        # The deepest first. One that holds anything else stays.
        for path in sorted(self._earlier.created, reverse=True):
            with suppress(OSError):
                Path(path).rmdir()
        if connections := tuple(filter(None, [*self._others, self._new])):
            store(connections_file(), Connections(connections=connections))
        else:
            files.remove(connections_file())
        in_use = {block_lines_file(Path(connection.block)) for connection in connections}
        if (marks := block_lines_file(Path(self._earlier.block))) not in in_use:
            files.remove(marks)
            with suppress(OSError):
                marks.parent.rmdir()

    def _require_possible(self, *, block: bool, recall: bool) -> None:
        name = self._host
        if recall and not self._at.hooks:
            raise StrataError(f"--recall needs a prompt hook, which {name} does not have.")
        if block and self._row.has_group_chats:
            raise StrataError(f"{name} loads its instructions in group chats too, so it gets no block.")
        if block and not self._at.instructions:
            raise StrataError(
                f"--block needs a file of instructions, which {name} has only in a code folder, or not at all."
            )

    def _may_have_a_server(self, *, is_asked_for: bool) -> bool:
        """For a host with group chats."""
        self.remarks.append(_COST_OF_A_SERVER if is_asked_for else _ONLY_A_HOOK)
        if is_asked_for and self._at.servers:
            require_groups_closed(self.draft[self._at.servers.file] or b"")
        return is_asked_for

    def _is_this_one(self, connection: Connection) -> bool:
        return (connection.host, connection.folder) == (self._host, self._folder)

    def _take_out(self) -> None:
        """The last to be added goes first."""
        at, draft, earlier = self._at, self.draft, self._earlier

        def inserted(file: Path) -> str:
            return earlier.inserted.get(str(file), "")

        if at.servers and at.bootstrap_hook:
            draft.remove(at.servers.file, entry_addition(), earlier.hook_entry)
        for servers in [*filter(None, [at.servers]), *self._other_lists_of_servers()]:
            draft.remove(servers.file, server_addition(servers), inserted(servers.file))
        if at.hooks:
            draft.remove(at.hooks, prompt_hook_addition(), earlier.prompt_hook)
            draft.remove(at.hooks, hook_addition(), inserted(at.hooks))
        for file in [Path(earlier.block)] if earlier.block else at.all_instructions():
            if (data := draft[file]) and not self._sharing_the_block(file):
                staying = added_lines(self._vault, file, blocks.block_in(data))
                draft[file] = blocks.without_block(data, inserted(file).encode(), staying)
        hook = [at.bootstrap_hook / name for name in NAMES] if at.bootstrap_hook else []
        for file in filter(None, [at.skill, *hook]):
            if draft[file] == inserted(file).encode():
                draft[file] = b""
        for file in (Path(path) for path in earlier.created if path in earlier.inserted):
            if b"".join((draft[file] or b"").split()) in (b"", b"{}"):
                draft[file] = None

    def _other_lists_of_servers(self) -> list[ServerList]:
        """Where the connection was stored as having put its server, if that is not where one would go now."""
        at, usual = self._at, self._row.of_the_user.servers
        files_now = (at.servers and at.servers.file, at.hooks)
        stored = (Path(path) for path, text in self._earlier.inserted.items() if '"mcp"' in text)
        return [ServerList(file, usual.keys, usual.syntax) for file in stored if usual and file not in files_now]

    def _absent(self, *wanted: Path | None) -> list[Path]:
        """The files and folders that are only there for Strata, and go with the last connection that needs them."""
        made = {Path(path).resolve() for one in (self._earlier, *self._others) for path in one.created}
        named = list(filter(None, wanted))
        folders = dict.fromkeys(folder for file in named for folder in file.parents)
        return [
            *(file for file in named if self.draft[file] is None or file.resolve() in made),
            *(folder for folder in folders if not folder.exists() or folder.resolve() in made),
        ]

    def _instructions_for(self) -> Path | None:
        """The one that the host will read."""
        at, name = self._at, self._host
        if not at.instructions:
            self.remarks.append(f"{name} gets no block of text. Its model is asked to call the tool `context` first.")
            return None
        usual = at.usual_instructions(at.instructions)
        file = next((file for file in at.all_instructions() if (self.draft[file] or b"").strip()), usual)
        if file != usual:
            self.remarks.append(f"{name} reads {file.name} there, and not {usual.name}, so that has the block.")
        return file

    def _sharing_the_block(self, file: Path) -> Connection | None:
        """Several hosts read AGENTS.md, and CLAUDE.md may be a link to it."""
        return next((one for one in self._others if one.block and Path(one.block).resolve() == file.resolve()), None)

    def _add_block(self, file: Path, kind: Instructions, vault: Snapshot, project: str) -> str:
        """Returns what sets it off from the text above."""
        require_no_group_reads(file)
        self.draft.close(file, closed_in_the_memory(vault))
        other, original = self._sharing_the_block(file), self.draft.original(file) or b""
        around = blocks.split_block(original)
        if other and around and (other.vault, other.project) != (str(vault.root), project):
            raise StrataError(
                f"{file} has a block for {other.host}, of another vault or project. Nothing was changed. "
                f"Connect both alike, or run `strata connect {other.host} --remove` for that folder first."
            )
        if around:
            # The block stays where its user put it.
            above, below = around
            block = blocks.block_for(vault, project, file, above + below, self._at.most_bytes_of_instructions())
            self._written = file, block
            self.draft[file] = (
                above + blocks.with_lines(block, added_lines(vault, file, blocks.block_in(original))) + below
            )
            return other.inserted.get(other.block, "") if other else self._earlier.inserted.get(str(file), "")
        old = self.draft[file] or b""
        is_hiding = kind.hides and file.with_name(kind.hides).is_file() and not file.with_name("CLAUDE.md").exists()
        gap = f"@{kind.hides}\n\n".encode() if is_hiding else kind.header.encode()
        if old:
            gap = newline_of(old) if old.endswith(b"\n") else newline_of(old) * 2
        block = blocks.block_for(vault, project, file, old, self._at.most_bytes_of_instructions())
        self._written = file, block
        self.draft[file] = old + gap + block
        return gap.decode()

    def _add_the_hooks_entry(self, file: Path) -> str:
        config = config_files.loaded((self.draft[file] or b"").decode(), "json5")
        return self.draft.add(file, entry_addition()) if needs_an_entry(config) else ""

    def _add_own_file(self, file: Path, text: str) -> str:
        if self.draft[file] not in (None, b"", text.encode()):
            self.remarks.append(f"{file} has been written or changed by someone else, and stays as it is.")
        else:
            self.draft[file] = text.encode()
        return text
