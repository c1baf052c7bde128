"""The properties that mark a note as Strata's own: its kind, that kind's format, and a seal."""

from strata.model.change import digest_of
from strata.model.note import Note
from strata.records.formats import require_readable

VERSIONS = {
    "archive": 1,
    "withdrawn": 1,
    "verdicts": 1,
    "withdrawals": 1,
    "erasures": 1,
    "sources": 1,
    "conversations": 1,
    "inbox-snapshot": 1,
    "review": 1,
    "waiting": 1,
    "report": 1,
    "rollup": 1,
    "summary": 1,
    "index": 1,
    "log": 1,
}
"""By kind. A note is not rewritten to migrate it, so the reader of a kind must take its older versions too."""


def generated_note(kind: str, body: str, **properties: object) -> str:
    import frontmatter

    post = frontmatter.Post(body)
    post.metadata.update({"strata": kind, "strata_format": VERSIONS[kind], **properties})
    return f"{frontmatter.dumps(post, sort_keys=False)}\n"


def require_known_format(note: Note) -> None:
    require_readable(note.path, note.value("strata_format"), VERSIONS.get(note.value("strata"), 1))


def seal(body: str) -> str:
    """A short digest, kept as a property, by which a later edit of the body shows."""
    return "s" + digest_of(" ".join(body.split()).encode())[:8]


def is_as_written(note: Note) -> bool:
    return note.value("seal") == seal(note.data[note.body_start :].decode())


def with_body(note: Note, body: str) -> bytes:
    """The old seal goes with the old body, or it would confirm a guess at what that said."""
    head = note.data[: note.body_start]
    if note.value("seal") and body.encode() != note.data[note.body_start :]:
        new_seal = seal(body) if is_as_written(note) else "broken"
        head = head.replace(note.value("seal").encode(), new_seal.encode())
    return head + body.encode()
