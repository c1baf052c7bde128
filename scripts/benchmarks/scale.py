"""Ten times the notes, and ten times the size of a note."""

import shutil

from harness import STRATA, Cost, drop_cache, linked_vault, memory_vault, scratch, timed, typical

ROUNDS = 3


def compare(name: str, small: Cost, large: Cost) -> None:
    print(f"{name}: {small} -> {large} ({large.seconds / small.seconds:.1f} times the time)")


with scratch() as home:
    vaults = [linked_vault(home / str(notes), notes) for notes in (6_500, 65_000)]
    for name, prepare, command in (
        ("links --broken, no cache", drop_cache, ["links", "--broken"]),
        ("check, cache", lambda: None, ["check"]),
    ):
        results = []
        for vault in vaults:
            timed(STRATA, "check", "--vault", vault)
            costs = []
            for _ in range(ROUNDS):
                prepare()
                costs.append(timed(STRATA, *command, "--vault", vault))
            results.append(typical(costs))
        compare(f"{name}, 6,500 -> 65,000 notes", *results)

    results = []
    for entries in (500, 5_000):
        costs = []
        for _ in range(ROUNDS):
            shutil.rmtree(home / "memory", ignore_errors=True)
            vault = memory_vault(home / "memory", days=30, projects=1, entries=entries)
            costs.append(timed(STRATA, "maintain", "--vault", vault))
        results.append(typical(costs))
    compare("maintain, three notes of 60 KB -> 600 KB", *results)
