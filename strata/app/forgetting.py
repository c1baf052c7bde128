"""`forget` and `reinstate`."""

import getpass
import secrets
from contextlib import suppress

from strata.app import writing
from strata.app.blocks import with_blocks_refreshed
from strata.app.session import Session
from strata.app.views import refresh_views
from strata.model.results import Outcome
from strata.plans import forget as forgetting
from strata.plans.forget import Allowed, Signature
from strata.plans.plan import Plan
from strata.plans.supersede import mark_superseded


def forget(
    session: Session,
    typed: str,
    reason: str = "",
    *,
    who: str = "",
    allowed: Allowed = lambda vault, entry: True,
    dry_run: bool = False,
) -> Outcome:
    name = f"w{secrets.token_hex(4)}"
    return _change_everywhere(
        session,
        "forget",
        lambda plan: forgetting.forget(plan, typed, name, signed(session, reason, who), allowed),
        dry_run,
    )


def reinstate(session: Session, name: str, *, dry_run: bool = False) -> Outcome:
    return _change_everywhere(
        session, "reinstate", lambda plan: forgetting.reinstate(plan, name, signed(session)), dry_run
    )


def signed(session: Session, reason: str = "", who: str = "") -> Signature:
    with suppress(OSError, KeyError):
        who = who or getpass.getuser()
    return Signature(who or "unknown", f"{session.now():%H:%M}", reason)


def _change_everywhere(session: Session, command: str, planner: writing.Planner, dry_run: bool) -> Outcome:
    """A change that the views and the hosts' blocks must show at once, not tomorrow."""

    def with_views(plan: Plan) -> None:
        planner(plan)
        mark_superseded(plan)
        refresh_views(plan)

    return with_blocks_refreshed(session, writing.change(session, command, with_views, dry_run=dry_run))
