import datetime
import random
from types import SimpleNamespace

import pytest

from rfckit.bench.remote import job
from rfckit.bench.results import BENCH_REPORT, Accuracy, BenchReport, CaseResult, Hardware, Measurement, Speed
from rfckit.errors import RfckitError


@pytest.mark.parametrize(
    ("repeat", "dropped"), [(1, 0), (2, 0), (3, 1), (10, 1), (11, 5), (20, 5), (21, 10), (100, 10)]
)
def test_speed_is_the_mean_of_the_middle_samples(repeat, dropped):
    samples = [0.0] * dropped + [2.0] * (repeat - 2 * dropped) + [1000.0] * dropped
    random.Random(0).shuffle(samples)
    assert Speed.of(samples) == Speed(repeat, dropped, repeat - dropped, 2.0)


def test_a_sample_holds_the_devices_work_and_none_of_the_warm_up(monkeypatch):
    device = SimpleNamespace(clock=0, queued=0, calls=0)

    def call():
        device.calls += 1
        device.queued += 0.5

    def synchronize():
        device.clock, device.queued = device.clock + device.queued, 0

    monkeypatch.setattr(job, "time", SimpleNamespace(perf_counter=lambda: device.clock))
    assert job._time(lambda: call, SimpleNamespace(synchronize=synchronize), {"warmup": 4, "repeat": 3}) == [500] * 3
    assert device.calls == 7


def test_a_report_survives_saving(tmp_path):
    measurements = (
        Measurement("reference", "paddle", "passed", "3", forward=Speed(1, 0, 1, 2.0)),
        Measurement("torch", "torch", "failed", "2", "错", Speed(1, 0, 1, 1.0), None, Accuracy(False, 1, None)),
    )
    case = CaseResult("a.md", 1, "c", "0f", "cpu", "", measurements)
    report = BenchReport(datetime.date(2026, 1, 2), Hardware("chip", 2, "Linux"), (case,))
    BENCH_REPORT.save(report, tmp_path / "new" / "report.json")
    assert BENCH_REPORT.load(tmp_path / "new" / "report.json") == report
    assert (case.ratio(measurements[1], "forward"), case.ratio(measurements[1], "backward")) == (0.5, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a bench report"),
        ('{"kind": "other", "format": 1}', "not a bench report"),
        ('{"kind": "rfckit-bench", "format": 1}', "missing required field"),
        ('{"kind": "rfckit-bench", "format": 2}', "has format 2"),
    ],
)
def test_a_bad_report_is_named(tmp_path, content, message):
    (tmp_path / "report.json").write_text(content)
    with pytest.raises(RfckitError, match=rf"report\.json: .*{message}"):
        BENCH_REPORT.load(tmp_path / "report.json")
