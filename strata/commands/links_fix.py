"""`links --fix`: rewrites the broken links whose meaning is certain."""

from strata.model.results import Outcome
from strata.plans.repair import repair_links
from strata.run.change import change
from strata.run.session import Session


def fix_links(session: Session, *, dry_run: bool) -> Outcome:
    return change(session, "links --fix", repair_links, dry_run=dry_run)
