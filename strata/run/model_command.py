"""A round of curation with the user's own command, which gets the worksheet on stdin and answers on stdout."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from strata.curation.answer import Answer, read_answer
from strata.hosts.table import HOSTS
from strata.model import limits
from strata.model.errors import StoppedError, StrataError
from strata.model.settings import UserSettings
from strata.run import model_process
from strata.run.rounds import ask, hand_in
from strata.run.session import Session
from strata.vault.snapshot import Snapshot

IsStopping = Callable[[], bool]

_REQUEST_VERSION = 2
_BETWEEN_LOOKS = 0.2
_NOT_FOUND = " Give its whole path or, for the service, run `strata service install` where the command is found."
_TRY_AGAIN = "Your proposals in `dropped` did not pass. Reply with those that you can fix, and no others."


def hold_a_round(session: Session, vault: Snapshot, settings: UserSettings, is_stopping: IsStopping) -> None:
    """Raises StrataError if the command fails."""
    _require_no_shell(settings.model_command)
    worksheet = ask(vault, settings.model_budget)
    if worksheet.is_blank:
        return
    request = {"version": _REQUEST_VERSION, **msgspec.structs.asdict(worksheet)}
    answer = _answer_to(request, settings, is_stopping)
    if dropped := hand_in(session, Answer(answer.proposals, worksheet.sheet)).dropped:
        failed = [{"proposal": answer.proposals[one.number - 1], "cause": one.cause} for one in dropped]
        again = request | {"instructions": f"{worksheet.instructions}\n{_TRY_AGAIN}", "dropped": failed}
        hand_in(session, Answer(_answer_to(again, settings, is_stopping).proposals, worksheet.sheet))


def _require_no_shell(command: Sequence[str]) -> None:
    """Even in a read-only sandbox, a shell can read every private note."""
    host = HOSTS.get(Path(command[0]).name)
    if host and not any(host.shell_switch in argument for argument in command):
        raise StrataError(
            f"The model command was not run, because it gives {host.name} a shell. Strata's page on curation has a "
            "line with none."
        )


def _answer_to(request: dict[str, object], settings: UserSettings, is_stopping: IsStopping) -> Answer:
    # Gemini CLI and others take `@name` for an order to send that file too. To JSON, the escape is the same text.
    data = msgspec.json.encode(request).replace(b"@", rb"\u0040")
    return read_answer(_run(settings, data, is_stopping))


def _run(settings: UserSettings, request: bytes, is_stopping: IsStopping) -> bytes:
    name, *arguments = settings.model_command
    # Files, unlike pipes, cannot hang on a child that the command leaves behind.
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as answer:
        question.write(request)
        question.seek(0)
        try:
            process = subprocess.Popen(
                [os.path.expanduser(name), *arguments],
                stdin=question,
                stdout=answer,
                stderr=subprocess.DEVNULL,
                cwd=Path.home(),
                env={**os.environ, model_process.VARIABLE: "1"},
                start_new_session=True,
            )
        except OSError as error:
            advice = _NOT_FOUND if isinstance(error, FileNotFoundError) else ""
            raise StrataError(f"The model command could not be started: {error.strerror}.{advice}") from None
        if code := _exit_code(process, settings.model_timeout_seconds, is_stopping):
            raise StrataError(f"The model command exited with {code}.")
        answer.seek(0)
        return answer.read(limits.ANSWER_BYTES + 1)


def _exit_code(process: subprocess.Popen[bytes], seconds: float, is_stopping: IsStopping) -> int:
    """However the wait ends, the command does not outlive it."""
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None and not is_stopping() and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_BETWEEN_LOOKS)
        # systemd signals the command too, which is then no failure of its own.
        if is_stopping():
            raise StoppedError("Stopped while waiting for the model command.")
        if process.returncode is None:
            raise StrataError(f"The model command gave no answer in {seconds:g} s.")
        return process.returncode
    finally:
        if process.returncode is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
