import json
import math
import subprocess
import sys

import pytest

from rfckit.project import load_project
from rfckit.verify.lines import read_lines
from rfckit.verify.model import Blank

LIBRARY = """
import os
import numpy as np

def total(x, axis=0, scale=1):
    if scale < 0:
        raise ValueError(f"the scale {scale} is negative")
    if not x.size:
        return np.zeros(7)[x.shape[-1] + 9]
    return scale * x.sum(max(axis, 0))

def half(x):
    if x.size > 20000:
        x /= 2
    if x.shape == (13,):
        os.abort()
    return x / 2
"""


@pytest.fixture
def replay(write, run_cli):
    def replay(lines, *laws):
        write("rfckit.toml", 'package = "own"')
        write("own.py", LIBRARY)
        write("calls.txt", "\n".join(lines))
        status, out, err = run_cli("verify", "--cases", "calls.txt", "--format", "json", "--no-cache", *laws)
        return status, {(cell["api"], cell["law"]): cell for cell in json.loads(out)["results"]}, err

    return replay


def test_failing_lines_fold_into_their_causes_across_batches(replay):
    forms = ['{}, 3],"float32"), axis=1, )', '{}, 3, 2],"float64"), -1, scale=2, )', '0, {}],"float32"), )']
    lines = [f"own.total(Tensor([{form.format(size)}" for size in range(2, 10) for form in forms]
    lines += [lines[23], *(f'own.total(Tensor([2],"float32"), scale={scale})' for scale in (-1, -25))]
    status, cells, _ = replay(lines, "--law", "shape")
    shape, refused = cells["own.total", "shape"], cells["own.total", "replay"]
    assert (status, shape["lines"]) == (1, list(range(2, 25, 3)))
    assert shape["reason"].startswith("8 lines (2, 5, 8, 11, 14, …): own.total(x, axis=-1)")
    assert "other_faults" not in shape
    causes = [fault["lines"] for fault in (refused, *refused["other_faults"])]
    assert (refused["status"], causes) == ("failed", [[*range(3, 25, 3), 25], [26, 27]])


def test_what_cannot_be_replayed_is_named_and_the_rest_goes_on(replay, write):
    lines = [f'own.half(Tensor([{size}],"float32"))' for size in (4, 30000, 10**12, 13, 5)]
    status, cells, err = replay([*lines, "own.os.getcwd()", "own.half(", "own.absent(1)"], "--law", "forms")
    assert (status, sorted(line.split(":")[2] for line in err.splitlines() if "calls.txt" in line)) == (2, [*"678"])
    changed, (crash,) = cells["own.half", "forms"], cells["own.half", "forms"]["other_faults"]
    assert (changed["lines"], crash["lines"], len(changed["reproducer"]) < 600) == ([2], [4], True)
    script = write("script.py", changed["reproducer"])
    assert b"AssertionError" in subprocess.run([sys.executable, script], capture_output=True).stderr
    replayed = cells["own.half", "replay"]
    assert (replayed["status"], replayed["note"].startswith("line 3: skipped as too large")) == ("skipped", True)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("list[]", []),
        ('"list[]"', "list[]"),
        ("list[1]", [1]),
        ("list[list[],tuple(-1,),]", [[], (-1,)]),
        ('list[Tensor(paddle.Size([0, 2]),"int64"),Tensor([],"bool"),]', [Blank("int64", (0, 2)), Blank("bool", ())]),
        ("tuple(slice(None,-2,None),Ellipsis,)", (slice(None, -2), ...)),
        ('tuple(Dtype(float16),Dtype("int8"),paddle.bool,)', (Blank("float16"), Blank("int8"), Blank("bool"))),
        ('tuple(-math.inf,float("inf"),complex(1,-2),numpy.int64(3),)', (-math.inf, math.inf, 1 - 2j, 3)),
    ],
)
def test_a_value_is_read(tmp_path, written, value):
    (file := tmp_path / "calls.txt").write_bytes(f"\ufeff# a\r\n\r\npaddle.f({written}, k={written}, )\r\n".encode())
    (line,), errors = read_lines(file, load_project(start=tmp_path))
    assert (line.number, line.api, line.args, line.kwargs, errors) == (3, "paddle.f", (value,), {"k": value}, [])


def test_nothing_in_a_line_is_evaluated(tmp_path):
    calls = ['os.mkdir("made")', 'paddle.f(open("made", "w"))', "paddle.f(1).g(2)", "paddle.f(*list[1])", "paddle.f"]
    calls += ["paddle.f(**1)", "paddle.f(9**9**9)", 'paddle.f(-"a")', "paddle.f(" + "[" * 5000, "paddle.f(\0)"]
    calls += ['paddle.f(Tensor([-1],"int8"))', 'paddle.f(Tensor([1],"object"))', "paddle.f(Tensor())"]
    (file := tmp_path / "calls.txt").write_text("\n".join(calls))
    lines, errors = read_lines(file, load_project(start=tmp_path))
    assert lines == []
    assert [error.split("calls.txt:")[1].split(":")[0] for error in errors] == [str(n + 1) for n in range(len(calls))]
