"""A child that `multiprocessing` spawns does what a forked one does, and does not run the example again."""

import pytest

pytestmark = pytest.mark.usefixtures("configure")
SESSION = """
    >>> import multiprocessing, os.path
    >>> context = multiprocessing.get_context("METHOD")
    >>> print("once", file=open("log", "a"), flush=True); print("hello")
    hello
    >>> class Scale:
    ...     def __init__(self, by): self.by = by
    >>> scale, table = Scale(2), {}
    >>> for key in range(3): table[key] = 10 * key
    >>> shift = lambda x: x + demo.maths.SCALE
    >>> def work(x, scale=scale): return Scale(shift(table[x] * scale.by))
    >>> with context.Pool(2) as pool: [each.by for each in pool.map(work, [1, 2])]
    [22, 42]
    >>> def work(x): print(os.path.basename(x), len(table))
    >>> table.clear()
    >>> child = context.Process(target=work, args=["a/b"]); child.start(); child.join()
    b 0
    >>> open("log").read()
    'once\\n'
"""
SCRIPT = """
    import multiprocessing
    open("once", "x")
    def work(x): return x + 1
    with multiprocessing.get_context("METHOD").Pool(1) as pool:
        assert pool.map(work, [1]) == [2]
    def work(x): return 0
"""
NESTED = """
    import collections, multiprocessing
    Point = collections.namedtuple("Point", "x")
    try:
        from math import floor
        def work(point): return Point(floor(point.x))
    except ImportError:
        def work(point): return None
    with multiprocessing.get_context("METHOD").Pool(1) as pool:
        assert pool.map(work, [Point(1.5)]) == [Point(1)]
"""
RAISES = """
    import multiprocessing
    def work(): raise ValueError
    child = multiprocessing.get_context("METHOD").Process(target=work); child.start(); child.join()
"""


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_every_start_method_gives_the_same_verdicts(verdicts, method):
    examples = [each.replace("METHOD", method) for each in (SESSION, SCRIPT, NESTED, RAISES)]
    assert verdicts(*examples) == [*["passed"] * 3, "failed: a child process exited with status 1"]


def test_a_child_has_the_reference_implementation(verdicts, write):
    write("own.py", "def triple(x): return 3 * x\n")
    example = """
        >>> import multiprocessing
        >>> def work(x): return demo.triple(x)
        >>> with multiprocessing.get_context("spawn").Pool(1) as pool: pool.map(work, [2])
        [6]
    """
    head = "# demo.triple\n\n| API name | demo.triple |\n|---|---|\n| Reference | own.py |"
    assert verdicts(example, head=head) == ["passed"]


def test_a_script_that_is_written_for_spawning_runs_as_in_python(verdicts):
    script = """
        import multiprocessing, threading
        lock = threading.Lock()
        def work(x):
            with lock: return x
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                assert pool.map(work, [1]) == [1]
    """
    assert verdicts(script) == ["passed"]


def test_in_the_style_of_sphinx(configure, write, results_of):
    configure('style = "sphinx"')
    page = """
        >>> import multiprocessing
        >>> with multiprocessing.get_context("spawn").Pool(1) as pool: pool.map(abs, [-1])
        [1]
    """
    assert [result["status"] for result in results_of(write("page.rst", page))] == ["passed"]
