"""`search` and `context`."""

from functools import partial

from strata.app.session import Session, plain_errors
from strata.model.errors import StrataError
from strata.model.results import Hit
from strata.recall import context as waking
from strata.recall.search import Filter, Meaning, matched_well
from strata.recall.search import search as rank
from strata.vault.settings_file import load_user_settings
from strata.vault.snapshot import Snapshot

_NO_FILTER = Filter()


def search(
    session: Session,
    query: str,
    wanted: Filter = _NO_FILTER,
    limit: int | None = 10,
    *,
    semantic: bool | None = None,
    touch: bool = False,
) -> list[Hit]:
    if limit is not None and limit < 1:
        raise StrataError("The limit must be at least 1.")
    query = query.encode(errors="replace").decode()
    with plain_errors():
        vault = session.snapshot()
        names = {
            key: vault.project(name).name
            for key, name in (("project", wanted.project), ("scope", wanted.scope))
            if name
        }
        by_meaning = session.settings.semantic if semantic is None else semantic
        wanted = wanted._replace(project=names.get("project", ""), scope=names.get("scope", ""))
        hits = rank(vault, query, wanted, limit, _meaning(vault) if by_meaning else None)
    if touch:
        _record_use(session, [hit for hit in matched_well(query, hits) if hit.stratum in ("L1", "L2", "L3")])
    return hits


def context(
    session: Session, project: str | None = None, budget: int | None = None, most_bytes: int | None = None
) -> waking.Context:
    if budget is not None and budget < 100:
        raise StrataError("The budget must be at least 100 tokens.")
    with plain_errors():
        vault = session.snapshot()
        return waking.context(
            vault, vault.project(project) if project else None, budget or session.settings.context_budget, most_bytes
        )


def _record_use(session: Session, hits: list[Hit]) -> None:
    """Once a day for each entry is all that decay needs."""
    from strata.app import writing
    from strata.vault.history import History

    known, today = History(session.root).uses, session.now().date()
    if new := [hit.id for hit in hits if today not in known.get(hit.id, ())]:
        writing.change(session, "recall", lambda plan: plan.used.extend(new))


def _meaning(vault: Snapshot) -> Meaning:
    try:
        from strata.recall.semantic import embedder
    except ImportError:
        raise StrataError("Search by meaning needs the extra: install Strata with `[semantic]`.") from None
    return partial(embedder(load_user_settings().semantic_model).scores, progress=vault.disk.progress)
