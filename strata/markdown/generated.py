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


def require_known_format(note: Note) -> None:
    version = note.value("strata_format")
    if version.isdecimal() and int(version) > FORMAT:
        raise NewerFormatError(note.path, version)
