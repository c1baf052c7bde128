"""The properties that mark a note as Strata's own."""

from strata.markdown.outline import digest_of
from strata.model.errors import NewerFormatError
from strata.model.limits import FORMAT
from strata.model.note import Note


def generated_note(kind: str, body: str, **properties: object) -> str:
    import frontmatter

    post = frontmatter.Post(body)
    post.metadata.update({"strata": kind, "strata_format": FORMAT, **properties})
    return f"{frontmatter.dumps(post, sort_keys=False)}\n"


def seal(body: str) -> str:
    """A short digest, kept as a property, by which a later edit of the body shows."""
    return "s" + digest_of(" ".join(body.split()).encode())[:8]


def is_as_written(note: Note) -> bool:
    return note.value("seal") == seal(note.data[note.body_start :].decode())


def with_body(note: Note, body: str) -> bytes:
    """The old seal goes with the old body, or it would confirm a guess at what that said."""
    head = note.data[: note.body_start]
    if note.value("seal") and body.encode() != note.data[note.body_start :]:
        head = head.replace(note.value("seal").encode(), (seal(body) if is_as_written(note) else "broken").encode())
    return head + body.encode()


def require_known_format(note: Note) -> None:
    version = note.value("strata_format")
    if version.isdecimal() and int(version) > FORMAT:
        raise NewerFormatError(note.path, version)
