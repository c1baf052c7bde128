import gc
import sys

import click

from strata.cli.options import named_vault, vault_option
from strata.mcp.access import AgentAccess
from strata.mcp.protocol import Server
from strata.mcp.server import build_server
from strata.run.model_process import is_under_a_model_command
from strata.run.session import Session


@click.command("mcp")
@click.option("--read-only", is_flag=True, help="Refuse every write, and record no use.")
@click.option("--project", metavar="NAME", help="Keep the agent out of other projects.")
@vault_option
def command(read_only: bool, project: str | None) -> None:
    """Serve the memory over MCP, on stdin and stdout.

    \b
      strata mcp --project atlas --read-only
    """
    root = Session.open(named_vault()).root
    access = AgentAccess(lambda: Session.open(root), read_only=read_only, project=project)
    # A model command gets no tools. It still gets an answer, since a host may not start without one.
    server = Server() if is_under_a_model_command() else build_server(access)
    # Each call ends by collecting its garbage, which is quick if all that is loaded by now is left out.
    gc.collect()
    gc.freeze()
    server.serve(sys.stdin.buffer, sys.stdout)
