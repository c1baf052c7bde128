"""`search`, which agents know as `recall`."""

from functools import partial

from msgspec.structs import replace

from strata.markdown.suspects import without_labelled_suspects
from strata.memory.visibility import OWNER, Audience, View
from strata.model.errors import StrataError
from strata.model.results import Hit
from strata.records.settings_file import load_user_settings
from strata.run.session import Session, plain_errors
from strata.search.filters import NO_FILTER, Filter
from strata.search.search import Meaning, ranked_hits
from strata.vault.snapshot import Snapshot


def search(
    session: Session,
    query: str,
    wanted: Filter = NO_FILTER,
    limit: int | None = 10,
    *,
    semantic: bool | None = None,
    audience: Audience = OWNER,
) -> list[Hit]:
    if limit is not None and limit < 1:
        raise StrataError("The limit must be at least 1.")
    query = query.encode(errors="replace").decode()
    by_meaning = session.settings.semantic if semantic is None else semantic
    with plain_errors():
        vault = session.snapshot()
        if wanted.project:
            wanted = wanted._replace(project=vault.project(wanted.project).name)
        hits = ranked_hits(View(vault, audience), query, wanted, limit, _meaning(vault) if by_meaning else None)
        if audience == OWNER:
            return hits
        return [replace(hit, text=without_labelled_suspects(vault.unparsed(hit.path), hit.text)) for hit in hits]


def _meaning(vault: Snapshot) -> Meaning:
    try:
        from strata.search.semantic import embedder
    except ImportError:
        raise StrataError("Search by meaning needs the extra: install Strata with `[semantic]`.") from None
    return partial(embedder(load_user_settings().semantic_model).scores, progress=vault.disk.progress)
