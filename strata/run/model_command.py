"""Rounds of curation with the user's own command, which gets a worksheet on stdin and answers on stdout."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from strata.curation.answer import Answer, read_answer
from strata.curation.lines import as_json
from strata.hosts.table import HOSTS
from strata.language.size import estimate_tokens
from strata.markdown.quoting import one_line
from strata.markdown.suspects import redact_on_suspicion
from strata.model import limits
from strata.model.asking import TRIAL
from strata.model.errors import StoppedError, StrataError
from strata.model.settings import UserSettings
from strata.plans.plan import IsBusy, never_busy
from strata.records.curation import curation_of
from strata.run import model_process
from strata.run.rounds import Curated, ask, hand_in, record_spending
from strata.run.session import Session

IsStopping = Callable[[], bool]

_REQUEST_VERSION = 3
_BETWEEN_LOOKS = 0.2
_NOT_FOUND = " Give its whole path or, for the service, run `strata service install` where the command is found."
_LAST_WORDS = 300
_FOR_THE_VERSION = 10
"""In tokens. The request has that field beside the worksheet."""


class ModelCommand:
    def __init__(self, session: Session, settings: UserSettings, is_stopping: IsStopping = lambda: False) -> None:
        self._session, self._settings, self._is_stopping = session, settings, is_stopping
        self.is_out_of_tokens = False
        """The day's tokens were spent before the news was."""

    def rounds(self, is_busy: IsBusy = never_busy) -> Iterator[Curated]:
        """What came of each answer, until the news or the day's tokens run out. Raises StrataError if one fails."""
        session, settings, asked = self._session, self._settings, set[str]()
        _require_no_shell(settings.model_command)
        while True:
            vault = session.snapshot()
            left = settings.model_daily_tokens - curation_of(vault).spent.get(vault.today, 0)
            budget = min(settings.model_budget, settings.model_daily_tokens)
            worksheet = ask(vault, max(budget, limits.SMALLEST_WORKSHEET))
            # The same worksheet would only get the same answer.
            if worksheet.sheet in asked or (worksheet.is_blank and not worksheet.more):
                return
            asked.add(worksheet.sheet)
            request = as_json({"version": _REQUEST_VERSION, **msgspec.structs.asdict(worksheet)})
            if not worksheet.is_blank and estimate_tokens(request) > left + _FOR_THE_VERSION:
                self.is_out_of_tokens = True
                return
            proposals = [] if worksheet.is_blank else self._answer_to(request).proposals
            yield hand_in(session, Answer(proposals, worksheet.sheet), is_busy=is_busy)

    def _answer_to(self, request: str) -> Answer:
        """A call that fails may have cost as much as one that does not."""
        answer = b""
        try:
            answer = _run(self._settings, request, self._is_stopping)
        finally:
            if not self._is_stopping():
                record_spending(self._session, estimate_tokens(request + answer.decode(errors="replace")))
        return read_answer(answer)


def try_out(settings: UserSettings, environment: Mapping[str, str]) -> None:
    """Asks for an empty answer, and sends no note. Raises StrataError unless that comes."""
    _require_no_shell(settings.model_command)
    read_answer(_run(settings, TRIAL, lambda: False, environment))


def _require_no_shell(command: Sequence[str]) -> None:
    """Even in a read-only sandbox, a shell can read every private note."""
    host = HOSTS.get(Path(command[0]).name)
    if host and not any(host.shell_switch in argument for argument in command):
        raise StrataError(
            f"The model command was not run, because it gives {host.name} a shell. Strata's page on curation has a "
            "line with none."
        )


def _run(
    settings: UserSettings, request: str, is_stopping: IsStopping, environment: Mapping[str, str] = os.environ
) -> bytes:
    name, *arguments = settings.model_command
    # Files, unlike pipes, cannot hang on a child that the command leaves behind.
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as errors:
        # Gemini CLI and others take `@name` for an order to send that file too. To JSON, the escape is the same text.
        question.write(request.replace("@", r"\u0040").encode())
        question.seek(0)
        try:
            process = subprocess.Popen(
                [os.path.expanduser(name), *arguments],
                stdin=question,
                stdout=answer,
                stderr=errors,
                cwd=Path.home(),
                env={**environment, model_process.VARIABLE: "1"},
                start_new_session=True,
            )
        except OSError as error:
            advice = _NOT_FOUND if isinstance(error, FileNotFoundError) else ""
            raise StrataError(f"The model command could not be started: {error.strerror}.{advice}") from None
        if code := _exit_code(process, settings.model_timeout_seconds, is_stopping):
            raise StrataError(f"The model command exited with {code}.{_last_words(errors) or _last_words(answer)}")
        answer.seek(0)
        return answer.read(limits.ANSWER_BYTES + 1)


def _last_words(output: IO[bytes]) -> str:
    """The end of what it printed, as a sentence with a space before it. Or nothing."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - 20 * _LAST_WORDS))
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", output.read().decode(errors="replace"))
    words = one_line(redact_on_suspicion(text))[-_LAST_WORDS:]
    return f" Its last words: “{words}”" if words else ""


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
