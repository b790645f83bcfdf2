"""No GPU is needed: a stand-in for each framework says that it has two, and records what it is asked."""

import pytest

from rfckit.workers import sim

PADDLE = """
    import os
    from types import SimpleNamespace
    imported_by, chosen = os.getpid(), None
    device = SimpleNamespace(
        is_compiled_with_cuda=lambda: True,
        is_compiled_with_xpu=lambda: False,
        cuda=SimpleNamespace(device_count=lambda: 2),
        get_available_custom_device=lambda: ["npu"],
        get_all_custom_device_type=lambda: ["npu"],
        synchronize=lambda: None,
    )
    def seed(value): pass
    def set_device(name): globals().update(chosen=name)
"""
TORCH = """
    import os
    from types import SimpleNamespace
    imported_by, chosen = os.getpid(), "cpu"
    backends = SimpleNamespace(cuda=SimpleNamespace(is_built=lambda: True))
    cuda = SimpleNamespace(device_count=lambda: 2, set_device=lambda name: None, synchronize=lambda: None)
    nn = SimpleNamespace(functional=None)
    def manual_seed(value): pass
    def set_default_device(name): globals().update(chosen=name)
"""


@pytest.mark.parametrize(
    ("package", "code", "defaults"),
    [("paddle", PADDLE, ["cpu", "gpu:0", "gpu:1", "npu:0"]), ("torch", TORCH, ["cpu", "cuda:0", "cuda:1"])],
    ids=["paddle", "torch"],
)
def test_each_device_is_the_default_in_a_fresh_interpreter(write, results_of, monkeypatch, package, code, defaults):
    sim._plugin_folder.cache_clear()  # an earlier test may have built it for the real Paddle
    monkeypatch.setenv("PYTHONPATH", str(write(f"stand-in/{package}/__init__.py", code).parents[1]))
    write("rfckit.toml", f'package = "{package}"\n')
    script = f"import os, {package} as framework\nassert framework.imported_by == os.getpid()\nprint(framework.chosen)"
    write("rfc.md", f"```python\n{script}\n```\n```python\n>>> 1  # doctest: +REQUIRES(env:GPU)\n1\n```\n")
    results = results_of("rfc.md", "--device", "all", "--jobs", 1)
    assert [result["output"].strip() for result in results if result["index"] == 0] == defaults
    assert [each["device"] for each in results if each["index"] and each["status"] == "passed"] == ["gpu:0", "gpu:1"]
