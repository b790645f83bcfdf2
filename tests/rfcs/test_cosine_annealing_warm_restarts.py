import math
from fractions import Fraction
from itertools import count

import numpy as np
import paddle
import pytest
from cosine_annealing_warm_restarts import CosineAnnealingWarmRestarts as Scheduler
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None)
schedules = st.fixed_dictionaries(
    {
        "learning_rate": st.floats(0.01, 10),
        "T_0": st.integers(1, 50),
        "T_mult": st.integers(1, 10),
        "eta_min": st.floats(0, 0.01),
    }
)
any_epoch = st.integers(0, 10**4) | st.floats(0, 10**4)


def cycle_start(cycle, T_0, T_mult):
    return T_0 * cycle if T_mult == 1 else T_0 * (T_mult**cycle - 1) // (T_mult - 1)


def closed_form(epoch, learning_rate, T_0, T_mult, eta_min):
    """From the sum of the geometric series, in exact fractions."""
    cycle = next(cycle for cycle in count() if cycle_start(cycle + 1, T_0, T_mult) > epoch)
    progress = (Fraction(epoch) - cycle_start(cycle, T_0, T_mult)) / (T_0 * T_mult**cycle)
    return pytest.approx(eta_min + (learning_rate - eta_min) * math.cos(math.pi * progress / 2) ** 2, abs=1e-12)


def rates(scheduler, epochs):
    found = []
    for _ in range(epochs):
        found.append(scheduler())
        scheduler.step()
    return found


def test_known_rates():
    assert rates(Scheduler(0.5, 4, 2), 6) == pytest.approx([0.5, 0.4268, 0.25, 0.0732, 0.5, 0.481], abs=5e-5)


@seeded
@given(schedules)
def test_stepping_follows_the_closed_form(schedule):
    assert rates(Scheduler(**schedule), 120) == [closed_form(epoch, **schedule) for epoch in range(120)]


@seeded
@given(schedules, st.lists(any_epoch, min_size=1, max_size=5))
def test_jumps_in_any_order_follow_the_closed_form(schedule, epochs):
    scheduler = Scheduler(**schedule)
    for epoch in epochs:
        scheduler.step(epoch)
        assert scheduler() == closed_form(epoch, **schedule)
    scheduler.step()
    assert scheduler() == closed_form(epochs[-1] + 1, **schedule)


@seeded
@given(schedules, st.integers(-1, 10**4))
def test_last_epoch_starts_at_the_next(schedule, last_epoch):
    assert Scheduler(**schedule, last_epoch=last_epoch)() == closed_form(last_epoch + 1, **schedule)


@seeded
@given(schedules, st.integers(0, 40))
def test_every_restart_is_at_the_top(schedule, cycle):
    scheduler = Scheduler(**schedule)
    scheduler.step(cycle_start(cycle, schedule["T_0"], schedule["T_mult"]))
    assert scheduler() == pytest.approx(schedule["learning_rate"])


@seeded
@given(schedules, any_epoch)
def test_a_restored_scheduler_goes_on_as_the_saved_one(schedule, epoch):
    saved, restored = Scheduler(**schedule), Scheduler(**schedule)
    saved.step(epoch)
    restored.set_state_dict(saved.state_dict())
    assert rates(restored, 60) == rates(saved, 60)


def test_resumes_from_a_checkpoint_of_the_shipped_class():
    shipped, restored = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.5, 4, 2), Scheduler(0.5, 4, 2)
    rates(shipped, 6)
    restored.set_state_dict(shipped.state_dict())
    assert rates(restored, 30) == pytest.approx(rates(shipped, 30))


def test_an_optimizers_checkpoint_carries_the_schedule(tmp_path):
    saved, restored = Scheduler(0.5, np.int8(4), np.int8(2)), Scheduler(0.5, 4, 2)
    weights = [paddle.create_parameter([1], "float32")]
    saved.step(np.float32(300.5))
    paddle.save(paddle.optimizer.SGD(saved, parameters=weights).state_dict(), str(tmp_path / "state"))
    paddle.optimizer.SGD(restored, parameters=weights).set_state_dict(paddle.load(str(tmp_path / "state")))
    restored.step()
    assert restored() == closed_form(301.5, 0.5, 4, 2, 0)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        *((name, value, ValueError) for name in ("T_0", "T_mult") for value in (0, -1, 2.5, 2.0, math.inf)),
        *((name, value, TypeError) for name in ("T_0", "T_mult") for value in ("4", None, True)),
        ("eta_min", -0.1, ValueError),
        ("last_epoch", -2, ValueError),
    ],
)
def test_rejects_a_bad_argument_by_name(name, value, error):
    with pytest.raises(error, match=name):
        Scheduler(**{"learning_rate": 0.5, "T_0": 4, name: value})


@pytest.mark.parametrize("epoch", [-1, -0.5, math.nan, math.inf])
def test_a_bad_epoch_leaves_the_scheduler_where_it_was(epoch):
    scheduler = Scheduler(0.5, 4, 2, last_epoch=1)
    with pytest.raises(ValueError, match="epoch"):
        scheduler.step(epoch)
    assert scheduler.state_dict() == {"last_epoch": 2, "last_lr": pytest.approx(0.25)}


def test_verbose_prints_each_rate(capsys):
    Scheduler(0.5, 4, verbose=True).step(4)
    assert capsys.readouterr().out.count("learning rate to 0.5.") == 2
