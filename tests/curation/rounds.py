"""Scripted answers, in place of a model's."""

import json
import shlex


def add(text, quote, **more):
    return {"action": "add", "text": text, "quote": quote, **more}


def retire(kind, *entries, **more):
    return {"action": "retire", "kind": kind, "entries": entries, **more}


def rewrite(text, *entries, **more):
    return {"action": "rewrite", "text": text, "entries": entries, **more}


def hand_in(vault, data, flags="--json", **options):
    file = vault.root.with_name("answer.json")
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return vault.run(f"curate --answer {shlex.quote(str(file))} {flags}", **options)


def answer(vault, *proposals, sheet=None):
    return hand_in(vault, json.dumps({"sheet": sheet, "proposals": proposals})).json


def causes(vault, *proposals):
    return [dropped["cause"] for dropped in answer(vault, *proposals)["dropped"]]


def waiting(vault, today=None):
    every = vault.run("review --all --json", today=today).json
    return [one for one in (*every["suggestions"], *every["outdated"]) if one["reason"].startswith("Proposed")]


def cite(text, *lines, **more):
    """An addition to MEMORY.md, unless another note is named."""
    return {"action": "add", "note": "MEMORY", "text": text, "from": lines, **more}


def move(*entries, **more):
    return {"action": "move", "entries": entries, **more}


def sheet(vault, flags="", today=None):
    return vault.run(f"curate --json {flags}", today=today).json


def name_of(worksheet, words):
    """The short name of the one line that has these words."""
    entries = (pair for note in worksheet["memories"].values() for part in note.values() for pair in part.items())
    lines = (line.split(" ", 1) for note in worksheet["passages"].values() for part in note.values() for line in part)
    [name] = (name for name, text in (*entries, *lines) if words in (text if isinstance(text, str) else text["text"]))
    return name
