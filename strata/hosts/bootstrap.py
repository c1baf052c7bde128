"""The hook by which OpenClaw's private chats get the context. The host's own rule says which chats those are."""

import json
from pathlib import Path
from typing import Any

from strata.hosts import config_files
from strata.hosts.additions import command_for
from strata.hosts.config_files import Addition

NAMES = ("HOOK.md", "handler.js")

_ENTRY = ("hooks", "internal", "entries", "strata")
_ABOUT = """\
---
name: strata
description: "Gives private chats the memory that Strata looks after"
metadata: { "openclaw": { "events": ["agent:bootstrap"] } }
---

Written by `strata connect openclaw`, and taken out by `--remove`.
"""
_HANDLER = """\
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

const [program, ...words] = %s;

export default async function addTheContext({ context }) {
  // The host has left MEMORY.md out of a group, a scheduled run and a sub-agent, and if it distrusts that file.
  if (!context.bootstrapFiles?.some((file) => file.name === "MEMORY.md")) return;
  const where = ["--workspace", context.workspaceDir, "--agent", context.agentId ?? "main"];
  const { stdout } = await promisify(execFile)(program, [...words, ...where], { timeout: 20000 }).catch(() => ({}));
  if (stdout) {
    const path = join(context.workspaceDir, "STRATA.md");
    context.bootstrapFiles.push({ name: "STRATA.md", path, content: stdout, missing: false });
  }
}
"""


def hook_files(folder: Path, vault: str, project: str) -> dict[Path, str]:
    texts = _ABOUT, _HANDLER % json.dumps(command_for("hook", vault, project))
    return {folder / name: text for name, text in zip(NAMES, texts, strict=True)}


def entry_addition() -> Addition:
    return Addition(syntax="json5", keys=_ENTRY, value={"enabled": True}, in_a_list=False, is_ours=lambda old: True)


def needs_an_entry(config: Any) -> bool:
    """Where the host loads every hook that it finds, a first entry would turn all the others off."""
    loads_all = config_files.value_at(config, [*_ENTRY[:2], "enabled"]) and not config_files.value_at(
        config, _ENTRY[:3]
    )
    return not loads_all
