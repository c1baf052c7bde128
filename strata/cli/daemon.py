import click

from strata.cli.options import named_vault, vault_option
from strata.daemon.announce import start_logging
from strata.daemon.loop import Daemon, run_once
from strata.run.session import Session


@click.command("daemon")
@click.option("--once", is_flag=True, help="Do what is due, if anything is, and exit. For timers and cron.")
@vault_option
def command(once: bool) -> None:
    """Maintain the vault each day, and watch it in between.

    SIGTERM finishes the write in hand and stops; SIGHUP reloads the settings.

    \b
      strata daemon
      strata daemon --once
    """
    session = Session.open(named_vault())
    start_logging()
    if once:
        run_once(session)
    else:
        Daemon(session).run()
