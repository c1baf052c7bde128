"""The errors that end a command with one clear line."""


class StrataError(Exception):
    """Strata could not do what was asked. The message says why, and what to do."""


class NewerFormatError(StrataError):
    """Something in the vault was written by a later release, and could be misread."""

    def __init__(self, name: str, version: object) -> None:
        super().__init__(f"{name} is in format {version}, which is newer than this Strata reads. Upgrade Strata.")


class StoppedError(StrataError):
    """Strata was told to stop while it waited, and has written nothing."""


class NoVaultError(StrataError):
    """None was named, and none is here."""


class LockedError(StrataError):
    """Another Strata process is writing."""


class EditRefusedError(StrataError):
    """An edit would not be safe, so the note is left as it is."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path} was not edited: {cause}.")
        self.path = path
        self.cause = cause


class NotWritableError(EditRefusedError):
    """No edit of the note would be safe until its owner has seen to it."""


class GuardedError(EditRefusedError):
    """OpenClaw could stop loading the note if it were edited."""

    def __init__(self, path: str) -> None:
        super().__init__(path, "OpenClaw guards it")


class AllWaitingError(StrataError):
    """All that a command would do waits, because of OpenClaw's guard."""


class DroppedError(StrataError):
    """A model's proposal did not pass a check. The message ends the sentence `It was dropped because …`."""


def explain(error: OSError) -> str:
    """An operating system's error, without its number."""
    cause = error.strerror or str(error)
    return f"{cause}: {error.filename}" if error.filename else cause
