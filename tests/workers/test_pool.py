from concurrent.futures import ThreadPoolExecutor

from rfckit.project import load_project
from rfckit.workers import worker as workers
from rfckit.workers.devices import named_device


def test_two_threads_may_wait_for_one_greeting(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_IMPORT_SECONDS", 30)
    (tmp_path / "rfckit.toml").write_text('package = "slow"\n')
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(0.3)\n__version__ = '7'")
    with workers.Worker(named_device("cpu", load_project(start=tmp_path))) as worker, ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda _: worker.greeting().version, range(2))) == ["7", "7"]
