"""Prints constraints.txt, with each dependency that pyproject.toml gives a lower bound pinned to that bound."""

import re
import tomllib
from pathlib import Path


def by_name(requirements: list[str], operator: str) -> dict[str, str]:
    found = (re.match(rf"([\w.-]+){operator}([\w.]+)", requirement) for requirement in requirements)
    return {re.sub(r"[_.]", "-", each[1].lower()): each[2] for each in found if each}


checkout = Path(__file__).parents[1]
project = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]
declared = project["dependencies"] + [each for extra in project["optional-dependencies"].values() for each in extra]
pinned = (checkout / "constraints.txt").read_text("utf-8").splitlines()
for name, version in (by_name(pinned, "==") | by_name(declared, ">=")).items():
    print(f"{name}=={version}")
