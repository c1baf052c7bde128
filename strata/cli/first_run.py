"""What is said when no vault is named or found."""

import shlex

import click

from strata.cli.terminal import printable
from strata.hosts.memories import Memory, host_memories
from strata.model.errors import NoVaultError
from strata.vault.locate import find_vault

_MOST_OF_A_HOST = 8
_SET_UP = "To set a memory up, a question at a time: strata setup"


def greet() -> None:
    """Below the help, for a bare `strata`."""
    try:
        find_vault(must_exist=False)
    except NoVaultError:
        click.echo(printable(f"\n{memories_to_try()}"), err=True)


def memories_to_try() -> str:
    memories, lines = host_memories(), []
    for host in dict.fromkeys(memory.host for memory in memories):
        own = [memory for memory in memories if memory.host == host]
        lines += [f"  {host:<9} {_command_for(memory)}" for memory in own[:_MOST_OF_A_HOST]]
        if own[_MOST_OF_A_HOST:]:
            lines.append(f"  {host:<9} and {len(own) - _MOST_OF_A_HOST} that were used less recently")
    if not lines:
        return f"To look around first: strata demo\n{_SET_UP}"
    return "\n".join(
        ["Your agents already have memories here. These commands change nothing in them:", *lines, _SET_UP]
    )


def _command_for(memory: Memory) -> str:
    folder = shlex.quote(str(memory.folder))
    if memory.is_kept_in_place:
        return f"strata check --vault {folder}"
    return f"strata init ~/memory && strata import {folder} --vault ~/memory"
