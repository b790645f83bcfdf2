"""The laws about state, on small classes with one planted fault each. One Paddle worker serves them all."""

import subprocess
import sys

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.project import load_project
from rfckit.verify.row import VerifyOptions, verify_api
from rfckit.verify.targets import targets_of
from rfckit.workers.devices import named_device
from rfckit.workers.worker import Worker

pytestmark = pytest.mark.paddle

SCHEDULER = """
import os
from paddle.optimizer.lr import LRScheduler
class {name}(LRScheduler):
    def __init__(self, learning_rate, gamma, last_epoch=-1, verbose=False):
        self.gamma, self.calls = gamma, -1
        super().__init__(learning_rate, last_epoch, verbose)
    def get_lr(self):
        self.calls += 1
        return {rate}
"""
RIGHT = "self.base_lr * self.gamma**self.last_epoch"
OPTIMIZER = """
import paddle
class Own(paddle.optimizer.Momentum):
    count = 0
    def step(self):
        self.count += 1
        self.set_lr({rate})
        super().step()
"""
LAYER = """
import paddle
class Own(paddle.nn.Layer):
    def __init__(self, size):
        super().__init__()
        self.register_buffer("total", paddle.zeros([size]), persistable={saved})
    def forward(self, x):
        self.total += x
        return self.total * 1
"""


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    with Worker(named_device("cpu", load_project(start=tmp_path_factory.mktemp("empty")))) as worker:
        yield worker


@pytest.fixture
def row(write_rfc, worker):
    def row(api, code, body="", block=None, settings="", **options):
        path = write_rfc(api, body, code, block, settings=settings)
        (target,) = targets_of(Analysis(read_source(path), load_project(start=path.parent), DiskTree()))
        return {each.law: each for each in verify_api(target, worker, VerifyOptions(**options))}

    return row


@pytest.mark.parametrize(
    ("rate", "ways"),
    [
        (RIGHT, []),
        ("self.last_lr * self.gamma", ["started", "moved"]),
        ("self.base_lr * self.gamma**self.calls", ["restored", "started", "moved"]),
        ("self.base_lr / (1 + (self.last_epoch if self.last_epoch < 99 else self.calls))", ["started", "moved"]),
    ],
)
def test_each_way_to_resume_is_a_cause_of_its_own(row, rate, ways):
    resume = row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate=rate))["resume"]
    assert resume.status == ("failed" if ways else "passed")
    assert sorted(fault.reason.split("): ")[1].split()[0] for fault in resume.faults) == sorted(ways)


def test_a_rate_that_never_changes_is_no_pass(row):
    assert row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate="0.1"))["resume"].status == "skipped"


@pytest.mark.parametrize(
    ("rate", "status"),
    [
        (RIGHT, "passed"),
        (f"{RIGHT} * 1.001", "failed"),
        (f"{RIGHT} if self.last_epoch < 20 else 0.1", "failed"),
        (f"{RIGHT} * [1][int(self.gamma == 0.3)]", "failed"),
    ],
)
def test_a_scheduler_against_an_oracle(row, rate, status):
    block = 'oracle = "learning_rate * gamma**epoch"'
    assert (
        row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate=rate), block=block)["oracle"].status == status
    )


CHECKED = '''
from paddle.optimizer.lr import LRScheduler
class Own(LRScheduler):
    """
    Raises:
        ValueError: If an argument is out of range.
    """
    def __init__(self, learning_rate, gamma={gamma}, last_epoch=-1):
        if gamma < {least}: raise ValueError(gamma)
        self.gamma = gamma
        super().__init__(learning_rate, last_epoch)
    def step(self, epoch: float | None = None):
        super().step(epoch and {kept}(epoch))
    def get_lr(self):
        return self.base_lr / (1 + self.gamma * self.last_epoch)
'''


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, ""),
        ({"gamma": 0.4}, "@ n=1,"),
        ({"least": -1}, "outside its domain"),
        ({"kept": "int"}, ".step(epoch=2.5)"),
    ],
)
def test_a_scheduler_is_held_to_its_defaults_its_domain_and_its_fractions(row, change, words):
    code = CHECKED.format(**{"gamma": 0.5, "least": 0, "kept": "float"} | change)
    block = 'oracle = "learning_rate / (1 + gamma * epoch)"\ndomain.gamma = { low = 0 }'
    api = "paddle.optimizer.lr.Own"
    found = row(api, code, f"`{api}(learning_rate, gamma=0.5, last_epoch=-1)`", block, laws=("oracle",))["oracle"]
    assert found.status == ("failed" if change else "passed")
    assert words in (found.reason or "")


def test_an_oracle_that_cannot_be_evaluated_fails(row):
    found = row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate=RIGHT), block='oracle = "gama"')["oracle"]
    assert (found.status, "gama" in found.reason) == ("failed", True)


def test_a_sketch_that_never_changes_the_rate_only_differs_from_the_shipped_class(row, tmp_path):
    draft = SCHEDULER.format(name="ExponentialDecay", rate="self.base_lr").replace("from paddle", "# from paddle")
    found = row("paddle.optimizer.lr.ExponentialDecay", None, f"```python\n{draft}```", against="shipped")
    assert (found["resume"].status, found["shipped"].faults) == ("passed", ())
    (remark,) = found["shipped"].remarks
    assert "the shipped API gives 0.45 @ n=1, and the RFC's code 0.5" in remark.reason
    done = subprocess.run([sys.executable, "-c", remark.reproducer], capture_output=True, cwd=tmp_path)
    assert b"AssertionError" in done.stderr


def test_the_shipped_class_is_resumed_where_the_draft_gives_nothing_to_resume(row):
    draft = SCHEDULER.format(name="LinearLR", rate="self.base_lr").replace("gamma", "total_steps")
    found = row("paddle.optimizer.lr.LinearLR", None, f"```python\n{draft}```", laws=("resume", "shipped"))
    assert [(each.tested, bool(each.faults)) for each in found.values()] == [("shipped", True), ("design", False)]
    assert "tried on the shipped API" in found["resume"].note


def test_a_reference_must_refuse_what_the_shipped_class_refuses(row):
    found = row("paddle.optimizer.lr.ExponentialDecay", SCHEDULER.format(name="ExponentialDecay", rate=RIGHT))
    assert any(
        "the RFC's code accepts it, and the shipped API raises" in each.reason for each in found["shipped"].faults
    )


@pytest.mark.parametrize(
    ("fault", "said"), [("os.abort()", "crashed with SIGABRT"), ("max(iter(int, 1))", "ran for more than")]
)
def test_a_crash_or_a_hang_is_reported_with_its_input(row, fault, said):
    code = SCHEDULER.format(name="Own", rate=f"{fault} if self.gamma == -1 else {RIGHT}")
    found = row("paddle.optimizer.lr.Own", code, settings="doctest.timeout = 2")
    assert found["crash"].reason.startswith(f"Own(learning_rate=0.5, gamma=-1): the process {said}")
    assert found["resume"].status == "passed"


@pytest.mark.parametrize(("rate", "status"), [("0.01", "passed"), ("0.01 / self.count", "failed")])
def test_an_optimizer_must_save_all_that_it_counts(row, rate, status):
    assert row("paddle.optimizer.Own", OPTIMIZER.format(rate=rate), laws=("resume",))["resume"].status == status


@pytest.mark.parametrize(("saved", "status"), [(True, "passed"), (False, "failed")])
def test_a_layer_must_save_its_buffers(row, saved, status):
    body = "```python\n>>> x = paddle.rand([3])\n>>> layer = paddle.nn.Own(3)\n>>> y = layer(x)\n```"
    assert row("paddle.nn.Own", LAYER.format(saved=saved), body, laws=("resume",))["resume"].status == status


def test_kept_cases_pass_the_class_and_fail_another(row):
    import numpy as np

    kept = row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate=RIGHT), keep=9)["resume"].kept
    assert [each.name for each in kept][:3] == ["from_state_dict_step", "from_a_later_start_step", "after_a_jump_step"]

    class Constant:
        def __init__(self, **arguments):
            self.step, self.state_dict, self.set_state_dict = lambda: None, dict, dict

        def __call__(self):
            return 0.5

    with pytest.raises(AssertionError, match=r"2\.50*e-0*1"):  # the rate after one step
        exec(kept[0].code, {"np": np, "Own": Constant})


def test_a_reference_that_raises_on_its_own_example_fails(row):
    body = "```python\n>>> paddle.optimizer.lr.Own(0.5, 0.9)\n```"
    found = row("paddle.optimizer.lr.Own", SCHEDULER.format(name="Own", rate="1 / 0"), body, laws=("resume",))["resume"]
    assert (found.status, "ZeroDivisionError" in found.reason) == ("failed", True)


def test_a_scheduler_is_judged_far_beyond_its_first_epochs(row):
    code = SCHEDULER.format(name="Own", rate="1 / (1 + self.last_epoch) * (1 if self.last_epoch < 450 else -1)")
    found = row("paddle.optimizer.lr.Own", code, block='oracle = "1 / (1 + epoch)"', laws=("oracle",))["oracle"]
    assert (found.status, "it gives -0.002" in found.reason) == ("failed", True)


@pytest.mark.parametrize(("rate", "status"), [("self.get_lr()", "passed"), ("0.0", "failed")])
def test_an_optimizer_must_update_the_weights(row, rate, status):
    assert row("paddle.optimizer.Own", OPTIMIZER.format(rate=rate), laws=("behaviour",))["behaviour"].status == status
