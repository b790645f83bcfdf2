"""Finds and pairs counterparts from the indexes alone, and scores that against the mapping by PaConvert's contributors.

Rules are developed on the even lines of the mapping. The odd lines are only reported, so their misses are never listed.

Example:
  python tools/benchmarks/counterparts.py --corpus ../shared/corpus --misses
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rfckit.api.catalogue import Catalogue
from rfckit.api.store import packaged_export, read_export
from rfckit.counterparts.conventions import pair_with
from rfckit.counterparts.finding import Counterpart, counterpart_named, namesakes
from rfckit.counterparts.libraries import foreign_api
from rfckit.profiles import Profile, load_profile

TARGETS = {"found first": 0.9, "found among the candidates": 0.9, "parameters paired as mapped": 0.95}


def identity(counterpart: Counterpart) -> str:
    """An API and its documented alias are one."""
    meant = foreign_api(counterpart.api.alias_of or "")
    return (meant or counterpart.api).name


def verdicts(row: dict[str, Any], catalogue: Catalogue, profile: Profile) -> Iterator[tuple[str, bool, str]]:
    """Each a measure, whether it went right, and the case."""
    mapped, api = counterpart_named(row["torch"]), catalogue.find(row["paddle"])
    candidates = namesakes(row["paddle"], profile, catalogue, ["torch"])
    right = [mapped is not None and identity(candidate) == identity(mapped) for candidate in candidates]
    case = f"{row['paddle']} is {row['torch']}, and we say {[candidate.name for candidate in candidates]}"
    yield "found first", any(right[:1]), case
    yield "found among the candidates", any(right), case
    pairings = pair_with(row["paddle"], api.params or (), mapped, catalogue, profile) if api and mapped else []
    paired = {theirs: ours for pairing in pairings[:1] for ours, theirs in pairing.names.items()}
    for theirs, ours in row["parameters"].items():
        case = f"{row['paddle']}: {theirs} is {ours}, and we say {paired.get(theirs)}"
        yield "parameters paired as mapped", paired.get(theirs) == ours, case
        if theirs != ours:
            yield "  of those, the renamed ones", paired.get(theirs) == ours, case
    for theirs in (name for name in row["torch_parameters"] if name not in row["parameters"]):
        case = f"{row['paddle']}: {theirs} is not mapped, and we say {paired.get(theirs)}"
        yield "unmapped ones given no other name", paired.get(theirs, theirs) == theirs, case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--misses", action="store_true", help="list those of the part that rules are developed on")
    options = parser.parse_args()
    rows = list(map(json.loads, (options.corpus / "labels" / "counterparts.jsonl").read_text("utf-8").splitlines()))
    profile = load_profile("paddle")
    catalogue = Catalogue(read_export(packaged_export("paddle"), "paddle"), "packaged")
    is_met = True
    for part, chosen in (("dev", rows[::2]), ("held-out", rows[1::2])):
        results = [verdict for row in chosen for verdict in verdicts(row, catalogue, profile)]
        totals = Counter(measure for measure, _, _ in results)
        hits = Counter(measure for measure, is_right, _ in results if is_right)
        if options.misses and part == "dev":
            print(*dict.fromkeys(case for _, is_right, case in results if not is_right), sep="\n")
        for measure, total in totals.items():
            target = f" (target {TARGETS[measure]:.0%})" if measure in TARGETS else ""
            print(f"{part:9}{measure:35}{hits[measure]:4}/{total:<4} {hits[measure] / total:.1%}{target}")
            is_met = is_met and hits[measure] >= TARGETS.get(measure, 0) * total
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
