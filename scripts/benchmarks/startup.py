"""Short commands on the demo vault, against another release. Usage: startup.py OTHER_STRATA"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from harness import STRATA, scratch, timed

ROUNDS = 21
COMMANDS = ["--help", "hook", "context", "search gateway", "links --broken", "remember note", "check", "mcp"]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def seconds_for(command: str, program: str, vault: Path) -> float:
    """For the MCP server, until it has answered `initialize`."""
    if command != "mcp":
        return timed(program, "--vault", vault, *command.split()).seconds
    started = time.perf_counter()
    with subprocess.Popen(
        [program, "mcp", "--vault", vault], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}),
            file=server.stdin,
            flush=True,
        )
        assert "serverInfo" in server.stdout.readline()
        return time.perf_counter() - started


with scratch() as home:
    vaults = {STRATA: home / "this", sys.argv[1]: home / "other"}
    for program, vault in vaults.items():
        timed(program, "demo", vault)
    for command in COMMANDS:
        rounds = [[seconds_for(command, program, vault) for program, vault in vaults.items()] for _ in range(ROUNDS)]
        ratio = median(this / other for this, other in rounds)
        print(f"{command:<16} {median(this for this, _ in rounds):.2f} s, {ratio:.2f} of the other's time")
