"""Adds the link between a project's L2 and L3, in each direction that lacks it."""

from strata.checks.backlinks import unlinked_pairs
from strata.markdown.placing import after_title
from strata.markdown.quoting import wikilink
from strata.model.change import Action
from strata.plans.plan import Plan, edit


def add_backlinks(plan: Plan) -> None:
    for source, target in list(unlinked_pairs(plan.vault)):
        note, link = plan.vault.note(source), wikilink(target)
        file_name = target.rpartition("/")[2]
        if not link.startswith("[["):
            # The folder's name cannot stand in a link, but a note's own folder is searched first.
            link = wikilink(file_name)
        if f"See {link}.".encode() not in note.data:
            plan.attempt(
                [edit(note, after_title(note, f"See {link}."))],
                [Action("linked", source, f"added the link to {file_name[: -len('.md')]}")],
            )
