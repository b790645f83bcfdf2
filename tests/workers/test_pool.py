from concurrent.futures import ThreadPoolExecutor

from rfckit.project import load_project
from rfckit.workers import worker as workers
from rfckit.workers.devices import named_device
from rfckit.workers.model import Job, Limits


def test_two_threads_may_wait_for_one_greeting(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_IMPORT_SECONDS", 30)
    (tmp_path / "rfckit.toml").write_text('package = "slow"\n')
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(0.3)\n__version__ = '7'")
    with workers.Worker(named_device("cpu", load_project(start=tmp_path))) as worker, ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda _: worker.greeting().version, range(2))) == ["7", "7"]


def test_a_job_has_its_own_time_for_each_value(tmp_path):
    (tmp_path / "rfckit.toml").write_text('package = ""\n')
    (tmp_path / "naps.py").write_text("import time\ndef run(naps, _): yield from map(time.sleep, naps)")
    limits = Limits(seconds=60, seconds_by_value=(20, 20, 0.2, 20))
    with workers.Worker(named_device("cpu", load_project(start=tmp_path))) as worker:
        outcome = worker.run(Job("naps:run", [0.3, 0.3, 30, 0], limits))
    assert (len(outcome.values), outcome.fault) == (2, "took too long for its value number 3")
