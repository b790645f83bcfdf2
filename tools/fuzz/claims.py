"""Fuzzes the signature parser or the parameter-list parser, alone and through the whole linter.

A crash, a span that does not hold its text, or a slow input is a failure.

Example:
  python tools/fuzz/claims.py --target lists --seconds 60
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.linting.linter import Linter
from rfckit.project import load_project

NAMES = [
    "x",
    "y",
    "dim",
    "axis",
    "name",
    "self",
    "leaning_rate",
    "learning_rate",
    "Input",
    "A",
    "T_0",
    "_",
    "keep\\_dim",
]
APIS = ["paddle.spread", "Tensor.spread", "Tensor.", "paddle.nn.Spread", "torch.spread", "paddel.spread", "spread"]
VALUES = ["None", "Flase", "1e-3", "-1", "'a,b'", '")"', "(1, 2)", "[", "1. / 8.", "lambda x=1: x", "...", ""]
NOISE = [
    *"()[]{}（）,，:：=*`_\\#|>-+.'\"\t\n 、和$<",
    "```",
    "\n\n",
    "\r\n",
    "\u2028",
    "\x0c",
    "\xa0",
    "😀",
    "def ",
    "class ",
]
NOISE += ["\n- ", "\n> ", "\n    ", "\n## ", "参数", "返回", "默认值为", "Args:\n", "- op : spread\n  args : ", ">>> "]
SLOW_SECONDS = 1.0


def signature(rng: random.Random) -> str:
    forms = ["{0}", "{0}={1}", "{0}: Tensor = {1}", "*{0}", "**{0}", "*{0}*", "{0}(int, 可选)", "int {0}"]
    params = (rng.choice(forms).format(rng.choice(NAMES), rng.choice(VALUES)) for _ in range(rng.randrange(6)))
    written = f"{rng.choice(APIS)}({rng.choice([', ', '，', chr(10), ' ']).join(params)})"
    settings = [
        "API设计为`{}`",
        "- {}",
        "```python\n{}\n```",
        "### {}",
        "```python\ndef {}:\n    return x\n```",
        "| {} |\n|-|",
    ]
    return rng.choice(settings).format(written)


def parameter_list(rng: random.Random) -> str:
    forms = [
        "- {0} (int) - 默认值为 {1}。",
        "* **{0}**：Default: {1}.",
        "> `{0}` – {1}",
        "| {0} | int | {1} |",
        "  - `{0}`、`y`",
    ]
    lines = [rng.choice(forms).format(rng.choice(NAMES), rng.choice(VALUES)) for _ in range(rng.randrange(1, 6))]
    head = rng.choice(["参数：", "| 参数 | 类型 | 默认值 |\n|-|-|-|", "```python\ndef spread(x, axis):\n    Args:"])
    return "\n".join(["`paddle.spread(x, axis=0, name=None)`\n", head, *lines])


TARGETS: dict[str, Callable[[random.Random], str]] = {"signatures": signature, "lists": parameter_list}


def document(rng: random.Random, target: str) -> str:
    text = "\n\n".join(TARGETS[target](rng) for _ in range(rng.randrange(1, 4)))
    for _ in range(rng.randrange(8)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(NOISE) * rng.choice([0, 1, 1, 1, 2, 30]) + text[at + rng.randrange(3) :]
    return f"# {rng.choice(APIS)}\n\n| API名称 | {rng.choice(APIS)} |\n|-|-|\n\n## 命名与参数设计\n\n{text}"


def check(linter: Linter, text: str) -> None:
    source = Source(Path("20240101_api_design_for_spread.md"), text)
    context = linter.read(source)
    words = [(param.name, param.span) for each in context.proposal.signatures for param in each.params]
    words += [entry.name for each in context.proposal.parameter_lists for entry in each.entries]
    for name, span in words:
        assert source[span].replace("\\", "") == name, f"{name!r} is not at {span}"
    for finding in linter.check(context):
        assert 0 <= finding.span.start <= finding.span.end <= len(source.text), finding


def fuzz(linter: Linter, target: str, seconds: float, seed: int) -> None:
    rng, deadline, runs = random.Random(seed), time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        text, start = document(rng, target), time.process_time()
        try:
            check(linter, text)
            assert time.process_time() - start < SLOW_SECONDS, "slow"
        except RfckitError:
            pass  # a refusal, such as of deep nesting, is a right result
        except Exception as error:
            error.add_note(f"input: {text!r}")
            raise
        runs += 1
    print(f"{target}: {runs} inputs in {seconds:.0f} s, no failure")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--target", choices=TARGETS, action="append", help="default: each in turn")
    parser.add_argument("--seconds", type=float, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    project = load_project()
    linter = Linter(project, load_catalogue(project), DiskTree())
    for target in options.target or TARGETS:
        fuzz(linter, target, options.seconds, options.seed)


if __name__ == "__main__":
    main()
