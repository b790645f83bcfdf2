"""A plug-in that comes with rfckit: rules on PaddleRec training configs, in files and in code blocks."""

import re
from collections.abc import Collection

from rfckit.documents.model import Kind
from rfckit.documents.yaml_model import Scalar
from rfckit.findings import Problem, Text, replace_with

CONFIG_KINDS: tuple[Kind, ...] = ("yaml", "markdown", "rest")


def wrong_value(value: Scalar, message: Text, meant: str | None, choices: Collection[str] = ()) -> Problem:
    """With a fix if we know what was `meant`, and with the `choices` as evidence."""
    listed = ", ".join(choices)
    evidence = Text(f"one of: {listed}", f"可选：{listed}") if listed else None
    # `phase3` is no slip for `phase2`: the thing that it names may be what is missing.
    safe = re.findall(r"\d+", value.text) == re.findall(r"\d+", meant or "")
    fix = replace_with(value.span, meant, safe=safe) if meant else None
    return Problem(value.span, message, value.text, meant, evidence, fix)
