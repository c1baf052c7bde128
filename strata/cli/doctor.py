import click

from strata.cli.options import json_option, named_vault, vault_option
from strata.cli.terminal import print_json, printable, say, styled
from strata.daemon.doctor import Diagnosis, examine
from strata.vault.locate import find_vault

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@vault_option
@json_option
def command(as_json: bool) -> int:
    """Find out why a daily run would not happen.

    Exits 1 if a layer fails.

    \b
      strata doctor
    """
    diagnoses = list(examine(find_vault(named_vault())))
    if as_json:
        print_json(diagnoses)
    else:
        _print_diagnoses(diagnoses)
    return 1 if any(diagnosis.state == "fail" for diagnosis in diagnoses) else 0


def _print_diagnoses(diagnoses: list[Diagnosis]) -> None:
    for diagnosis in diagnoses:
        state = styled(f"{diagnosis.state:<7}", _COLOURS.get(diagnosis.state))
        detail = f": {printable(diagnosis.detail)}" if diagnosis.detail else ""
        click.echo(f"{state} {diagnosis.layer}{detail}")
        if diagnosis.fix:
            say(f"        fix: {diagnosis.fix}")
