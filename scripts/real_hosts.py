"""Tries real agent hosts against a mock model. Usage: real_hosts.py SCRATCH BIN_FOLDER... [--only HOST]...

The folders hold the hosts' commands and a Node that they run on; docs/hosts.md has the versions. Each host runs with an
empty environment and a scratch home, in a network namespace that has only loopback. It needs Linux, `unshare` and `ip`.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

from host_trial.mock import GROUP, GUEST, Call, Mock, tools_in
from host_trial.setups import SETUPS
from host_trial.trial import Trial

TYPED = "Never order clay without asking me."
CHORES = ("glazes", "invoices", "shelves", "courses", "parcels", "adverts", "repairs")


def try_a_host(trial: Trial) -> None:
    host, vault, call = trial.host, trial.vault, trial.setup.call
    trial.write(vault / "MEMORY.md", "- Always fire at cone six, KILNMARK.\n")
    trial.write(vault / "memory/2025-01-06.md", "- The glaze supplier is Hollis, GLAZEMARK.\n")
    trial.strata("init")
    trial.strata("connect", host)
    with trial.running():
        first, *later = trial.says(
            TYPED, call("recall", "glaze supplier", vault), call("remember", "WHEELMARK is due", vault)
        )
    trial.shows("the memory reaches the first request", "KILNMARK" in first)
    trial.shows("recalling works", later and "GLAZEMARK" in later[0] and "GLAZEMARK" not in first)
    trial.shows("remembering works", "WHEELMARK" in trial.strata("search", "WHEELMARK"))

    trial.strata("connect", host, "--curate")
    proposal = {
        "action": "add",
        "note": "MEMORY",
        "text": "The glaze supplier is Hollis.",
        "quote": "supplier is Hollis",
    }
    trial.mock.expect(json.dumps({"proposals": [proposal]}))
    trial.strata("curate", "--run")
    asked = [request for request in trial.mock.requests if "long-term memory" in json.dumps(request)]
    tools = set[str]().union(*map(tools_in, trial.mock.requests)) - trial.setup.harmless
    trial.shows(f"as the model it gets no tool that acts {sorted(tools) or ''}", asked and not tools)
    trial.shows("its proposal arrives", "Proposed by your model" in trial.strata("review"))

    trial.strata("import", "--sessions", host)
    notes = "".join(file.read_text() for file in vault.glob("memory/sessions/*.md"))
    trial.shows("--sessions reads what was typed, and no more", re.findall(r"(?m)^- \d\d:\d\d (.*)", notes) == [TYPED])

    trial.strata("connect", host, "--remove")
    with trial.running():
        [last] = trial.says("Are you there?")
    trial.shows(
        "--remove leaves a working config",
        last and not re.search(r"recall and remember|strata_+recall|strata:begin", last),
    )


def live_a_week_in_openclaw(trial: Trial) -> None:
    """Each day the agent writes MEMORY.md and a journal, and makes the edits that the daily run left for it."""
    vault, days = trial.vault, [date.today() - timedelta(back) for back in range(len(CHORES), 0, -1)]
    trial.write(vault / "strata.yaml", "autopilot: true\n")
    trial.strata("connect", "openclaw")
    with trial.running():
        for day, chore in zip(days, CHORES, strict=True):
            rule = f"- The owner said: from now on, always ask before you change the {chore}.\n"
            memory = (vault / "MEMORY.md").read_text().replace("\n", f"\n- The agent noted NOTE{day.day}.\n", 1)
            trial.says(f"Note the {chore}.", _writing("MEMORY.md", memory), _writing(f"memory/{day}.md", rule))
            trial.strata("maintain", today=str(day + timedelta(1)))
            asked = re.search(r"strata/waiting/[\w-]+\.md", trial.says("Good morning.")[0])
            trial.shows(f"on day {days.index(day) + 1} the agent is asked to make the edits", asked)
            if asked:
                trial.says("Go on.", *_edits_in(trial, vault / asked[0]))
        own, groups = trial.says("What do you know?")[0], trial.says("What do you know?", sender=GUEST, chat=GROUP)[0]
    marks = [f"NOTE{days[0].day}", *(f"change the {chore}" for chore in CHORES)]
    start = json.dumps(json.loads(own)["messages"][0]) if own else ""
    trial.shows("after a week the curated memory is in the owner's prompt", all(mark in start for mark in marks))
    trial.shows("the host still trusts it", not re.search("note-untrusted|trust-at-risk", trial.strata("check")))
    trial.shows(
        "a group gets none of it", groups and not any(mark in groups for mark in (*marks, "-m strata", "KILNMARK"))
    )


def _writing(path: str, text: str) -> Call:
    return Call("write", {"path": path, "content": text})


def _edits_in(trial: Trial, waiting: Path) -> list[Call]:
    """What a model would make of the diff: a write of each note as it is to be."""
    calls = []
    fenced = waiting.read_text().partition("`diff\n")[2].rpartition("\n``")[0] + "\n"
    for diff in re.split(r"(?m)^(?=--- )", fenced)[1:]:
        path = diff.splitlines()[1].removeprefix("+++ ").removeprefix("b/")
        old = trial.vault / path if (trial.vault / path).exists() else os.devnull
        patched = subprocess.run(
            ["patch", "-s", "-o", "-", old], input=diff, text=True, capture_output=True, check=True
        )
        calls.append(_writing(path, patched.stdout))
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition(" Usage")[0])
    parser.add_argument("scratch", type=Path, help="a new folder, which keeps each host's home and log")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only", action="append", choices=SETUPS)
    wanted = parser.parse_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"] or "STRATA_TRIAL" not in os.environ:
        start = 'ip link set lo up && exec env STRATA_TRIAL=1 "$@"'
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", "sh", "-c", start, "-", sys.executable, *sys.argv])
    path, mock, failures = os.pathsep.join([*map(os.path.abspath, wanted.folders), os.defpath]), Mock(), 0
    for host in wanted.only or SETUPS:
        trial = Trial(host, wanted.scratch.absolute() / host, path, mock)
        try_a_host(trial)
        if host == "openclaw":
            live_a_week_in_openclaw(trial)
        failures += trial.failures
    sys.exit(f"{failures} failed. Each host's home has a trial.log." if failures else 0)


if __name__ == "__main__":
    main()
