"""What was forgotten on purpose, and must not come back by any road."""

from strata.language.claims import ClaimIndex, claim_of, covers, same
from strata.language.words import phrase_key
from strata.markdown.quoting import plain
from strata.memory.archive import WITHDRAWN, Record, records_in
from strata.model.errors import StrataError
from strata.vault.snapshot import Snapshot, remembered


def withdrawn_path(vault: Snapshot) -> str:
    return vault.own_path(f"{vault.layout.paths.archive}/{WITHDRAWN}.md")


@remembered
def withdrawn(vault: Snapshot) -> list[Record]:
    path = withdrawn_path(vault)
    return records_in(vault.note(path)) if vault.exists(path) else []


@remembered
def _index(vault: Snapshot) -> ClaimIndex[tuple[Record, str]]:
    """A short child, such as `Status: done`, says nothing away from its parent."""
    told = ((claim_of(entry.text), record, entry) for record in withdrawn(vault) for entry in record.entries)
    return ClaimIndex(
        (claim, (record, entry.text)) for claim, record, entry in told if not entry.parent or len(claim.words) > 3
    )


def withdrawal_of(vault: Snapshot, text: str, project: str = "", *, live: bool = False) -> str:
    """The id of the withdrawal that these words fall under. One from a project leaves other projects alone.

    A `live` entry that says much more besides was left in its note by `forget`, and so is not hidden.
    """
    if not withdrawn(vault):
        return ""
    claim = claim_of(text)
    for gone, (record, words) in _index(vault).near(claim):
        owner = vault.project_at(record.label.home.path)
        if project and owner and owner.name != project:
            continue
        if (
            same(gone, claim)
            or (not live and covers(claim, gone))
            or phrase_key(plain(words)) == phrase_key(plain(text))
        ):
            return record.label.withdrawal
    return ""


def require_not_withdrawn(vault: Snapshot, text: str, project: str = "") -> None:
    if name := withdrawal_of(vault, text, project):
        raise StrataError(f"That was withdrawn (withdrawal {name}). To allow it again: strata reinstate {name}")
