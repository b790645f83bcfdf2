"""`share-process` is judged by the default isolation: each example must get the verdict that it gets alone."""

import random

import pytest

# What one example may leave behind, and an example that passes only if it finds that.
LEFT_AND_NEEDED = [
    (">>> leftover = 1", ">>> leftover\n1"),
    (">>> _ = open('note', 'w').write('x')", ">>> open('note').read()\n'x'"),
    (">>> import os; os.mkdir('sub'); os.chdir('sub')", ">>> import os; os.getcwd().endswith('sub')\nTrue"),
    (">>> import os; os.environ['MODE'] = 'a'", ">>> import os; os.environ['MODE']\n'a'"),
    (">>> import os; _ = os.environ.setdefault('KIND', 'a')", ">>> import os; os.environ['KIND']\n'a'"),
    (">>> import sys; sys.path.insert(0, 'x')", ">>> import sys; sys.path[0]\n'x'"),
    (">>> demo.maths.SCALE = 5", ">>> demo.maths.SCALE\n5"),
    (">>> from demo import maths as m; setattr(m, 'SCALE', 6)", ">>> demo.maths.SCALE\n6"),
    (">>> from demo import Tensor; Tensor.size = 1", ">>> demo.Tensor.size\n1"),
    (">>> demo.__path__.append('x')", ">>> demo.__path__[-1]\n'x'"),
    (">>> import decimal; decimal.getcontext().prec = 2", ">>> import decimal; print(decimal.Decimal(1) / 3)\n0.33"),
    (">>> import sys; sys.setrecursionlimit(500)", ">>> import sys; sys.getrecursionlimit()\n500"),
    (">>> import logging; logging.basicConfig(level=10)", ">>> import logging; logging.root.level\n10"),
    (">>> import numpy as np; np.set_printoptions(2)", ">>> import numpy as np; print(np.ones(1) / 3)\n[0.33]"),
    (
        ">>> import warnings; warnings.simplefilter('error')",
        ">>> import warnings; warnings.warn('w')\nTraceback (most recent call last):\nUserWarning: w",
    ),
    (">>> 41 + 1\n42", ">>> _\n42"),
    (">>> print('early')", ">>> pass\nearly"),
    (">>> import random; random.seed(0)", ">>> import random; random.randrange(10**6)\n885440"),
]
REGISTRY = """
    import random, types
    KINDS, HOOKS, options, chance = {}, [], types.SimpleNamespace(), random.Random(0)
    def seed(value): chance.seed(value)
    def plugin(function): KINDS[function.__name__] = function
    class Base:
        def __init_subclass__(cls): plugin(cls)
    class Mode:
        def __enter__(self): options.mode = 1
"""
PYPLOT = ">>> import matplotlib.pyplot as plt; "
TEMPORARY = ">>> import pathlib, tempfile; file = pathlib.Path(tempfile.gettempdir(), 'model'); "
# The same, where no assignment or setter is written after a module's name.
LEFT_INDIRECTLY = [
    (">>> import logging; log = logging.getLogger('a'); log.setLevel(10)", ">>> logging.getLogger('a').level\n10"),
    (">>> def f(): log = logging.getLogger('b'); log.setLevel(1)\n>>> f()", ">>> logging.getLogger('b').level\n1"),
    (">>> log = logging.getLogger('c'); log.setLevel(1); log = []", ">>> logging.getLogger('c').level\n1"),
    (">>> log = logging.getLogger('d'); log.setLevel(1); del log", ">>> logging.getLogger('d').level\n1"),
    (">>> (lambda log: log.setLevel(1))(logging.getLogger('e'))", ">>> logging.getLogger('e').level\n1"),
    (">>> _ = [log.setLevel(1) for log in [logging.getLogger('f')]]", ">>> logging.getLogger('f').level\n1"),
    (">>> def f(): import gc; gc.set_threshold(9)\n>>> f()", ">>> import gc; gc.get_threshold()[0]\n9"),
    (">>> logging.root.addHandler(logging.NullHandler())", ">>> len(logging.root.handlers)\n1"),
    (">>> from demo import KINDS; KINDS['a'] = 1", ">>> demo.KINDS['a']\n1"),
    (">>> from demo import HOOKS; HOOKS.append(1)", ">>> demo.HOOKS\n[1]"),
    (">>> options = demo.options; options.level = 3", ">>> demo.options.level\n3"),
    (">>> @demo.plugin\n... def f(): pass", ">>> 'f' in demo.KINDS\nTrue"),
    (">>> class Kind(demo.Base): pass", ">>> 'Kind' in demo.KINDS\nTrue"),
    (">>> mode = demo.Mode(); mode.__enter__()", ">>> demo.options.mode\n1"),
    (">>> demo.seed(3)", ">>> demo.chance.randrange(10**6)\n249523"),
    (">>> from demo import extra", ">>> 'extra' in demo.KINDS\nTrue"),
    (">>> import xml.dom", ">>> import xml; xml.dom.XML_NAMESPACE > ''\nTrue"),
    (f"{TEMPORARY}file.touch()", f"{TEMPORARY}file.exists()\nTrue"),
    (">>> _ = open('../path/made.py', 'w').write('')\n>>> import made", ">>> import made"),
]
ROUGH = [
    ">>> import os; os._exit(0)",
    ">>> import os; os.abort()",
    ">>> input()",
    ">>> raise SystemExit",
    ">>> 1 + 1\n3",
    ">>> print('x' * 2**21)",
    ">>> import sys; _ = sys.stderr.write('x' * 2**21)",
    ">>> import sys; sys.stdout.close()",
    ">>> import threading; threading.Timer(0.05, lambda: 1 / 0).start()",
    ">>> import subprocess, sys; _ = subprocess.run([sys.executable, '-c', 'exit(3)'])",
    ">>> import sys; sys.audit('socket.getaddrinfo', 'name.invalid', 80, 0, 0, 0)",
    ">>> import inspect\n>>> def f(): return 1\n>>> inspect.getsource(f).strip()\n'def f(): return 1'",
    ">>> import inspect\n>>> def f(): return 2\n>>> inspect.getsource(f).strip()\n'def f(): return 2'",
    ">>> 1  # doctest: +SKIP",
]
PID = "import os\nprint(os.getpid())"


@pytest.fixture
def both_ways(configure, verdicts):
    def both_ways(*blocks, settings="", **more):
        configure(settings)
        alone = verdicts(*blocks, **more)
        configure(f"{settings}\nshare-process = true")
        assert verdicts(*blocks, **more) == alone
        return alone

    return both_ways


@pytest.fixture
def processes(configure, write, results_of):
    def processes(*files, settings="share-process = true"):
        configure(settings)
        for number, blocks in enumerate(files):
            write(f"docs/{number}.md", "".join(f"```python\n{block}\n```\n" for block in blocks))
        printed = [each["output"] for each in results_of("docs") if each["output"]]
        return [list(dict.fromkeys(printed)).index(each) for each in printed]

    return processes


@pytest.mark.parametrize("fork", ["true", "false"])
def test_the_examples_of_one_file_share_a_process(processes, fork):
    assert processes([PID] * 3, [PID] * 2, settings=f"share-process = true\nfork = {fork}") == [0, 0, 0, 1, 1]


def test_by_default_they_do_not(processes):
    assert processes([PID] * 3, settings="") == [0, 1, 2]


def test_a_failure_is_run_again_alone_and_the_others_keep_their_process(processes):
    assert processes([PID, f"{PID}\nassert False", PID]) == [0, 1, 0]


def test_an_example_that_only_its_neighbour_breaks_passes(both_ways, write):
    write("demo/tally.py", "import itertools\ncount = itertools.count().__next__\n")
    assert both_ways(*[">>> from demo.tally import count; count()\n0"] * 3) == ["passed"] * 3


def test_no_example_passes_on_what_another_has_left(both_ways):
    found = both_ways(*(block for pair in LEFT_AND_NEEDED for block in pair))
    assert [each.partition(":")[0] for each in found] == ["passed", "failed"] * len(LEFT_AND_NEEDED)


def test_nor_on_what_it_has_left_indirectly(both_ways, write):
    write("demo/__init__.py", REGISTRY)
    write("demo/extra.py", "import demo\ndemo.KINDS['extra'] = 1\n")
    setup = """setup = "import logging, os, site; os.mkdir('../path'); site.addsitedir('../path')" """
    found = both_ways(*(block for pair in LEFT_INDIRECTLY for block in pair), settings=setup)
    assert [each.partition(":")[0] for each in found] == ["passed", "failed"] * len(LEFT_INDIRECTLY)


def test_nor_on_what_it_has_left_in_matplotlib(configure, verdicts):
    configure("share-process = true")
    stopped = f"{PYPLOT}_ = plt.figure(); 1 / 0", "<!-- rfckit: continue -->\n```python\n>>> 1\n1\n```"
    styled = f"{PYPLOT}plt.rc('lines', linewidth=7)", f"{PYPLOT}plt.rcParams['lines.linewidth']\n7.0"
    found = verdicts(*stopped, f"{PYPLOT}plt.get_fignums()\n[1]", *styled)
    assert [each.partition(":")[0] for each in found] == ["failed", "failed", "failed", "passed", "failed"]


def test_what_an_example_changes_of_its_own_does_not_end_the_process(processes):
    own = [
        "import numpy as np\nnp.random.seed(0)\na = np.append([1], 2)\na[0] = 3",
        "class A:\n    def set_size(self): self.size = 1\na = A()\na.set_size()\na.me = a",
        "import demo.maths\nkinds = {}\nkinds['a'] = 1\nsizes = []\nsizes.append(1)",
        "def f():\n    sizes = []\n    sizes.append(len(set()))\nf()",
    ]
    assert processes([*(f"{each}\n{PID}" for each in own), PID]) == [0] * 5


@pytest.mark.parametrize("seed", range(2))
def test_a_shuffled_file_gets_the_same_verdicts(both_ways, seed):
    blocks = [*ROUGH, *random.Random(seed).sample([block for pair in LEFT_AND_NEEDED for block in pair], 12)]
    random.Random(seed).shuffle(blocks)
    assert {each.partition(":")[0] for each in both_ways(*blocks)} == {"passed", "failed", "skipped"}


def test_each_example_keeps_its_own_time_limit(both_ways):
    slow = ">>> import time; time.sleep(0.9)"
    assert both_ways(">>> 1\n1", slow, ">>> 2\n2", ">>> 3\n3", ">>> 4\n4", settings="timeout = 0.4")[1].startswith(
        "failed: timed out"
    )


def test_also_if_it_cancels_the_timer(both_ways):
    slow = ">>> import faulthandler, time; faulthandler.cancel_dump_traceback_later(); time.sleep(0.9)"
    assert both_ways(slow, *[">>> 1\n1"] * 4, settings="timeout = 0.4")[0].startswith("failed: timed out")


def test_clearing_the_scratch_folder_follows_no_link(both_ways, write):
    kept = write("data/kept", "")
    inside = f">>> import os; os.symlink({str(kept.parent)!r}, 'link')"
    instead = f">>> import os; os.chdir('..'); os.rmdir('scratch'); os.symlink({str(kept.parent)!r}, 'scratch')"
    assert both_ways(inside, instead, ">>> 1\n1") == ["passed"] * 3
    assert list(kept.parent.iterdir()) == [kept]


def test_a_reference_that_extends_the_shipped_api_is_mounted_once(both_ways, write):
    write("double.py", "import demo\ndef double(x):\n    return demo.maths.double(x) - 1\n")
    head = "# demo.maths.double\n\n| API name | demo.maths.double |\n|---|---|\n| Reference | [double.py](double.py) |"
    assert both_ways(*[f">>> demo.maths.double({x})\n{2 * x}" for x in range(3)], head=head) == ["passed"] * 3


def test_the_docstrings_of_a_module_share_a_process_but_no_names(configure, write, results_of):
    configure('style = "sphinx"\nshare-process = true')
    functions = {"a": ">>> x = 1", "b": ">>> x\n    1", "c": ">>> 2\n    2"}
    write("demo/doc.py", "".join(f'def {name}():\n    """\n    {text}\n    """\n' for name, text in functions.items()))
    assert [each["status"] for each in results_of("--module", "demo.doc")] == ["passed", "failed", "passed"]


@pytest.mark.paddle
def test_paddles_state_is_reset(write, verdicts):
    pairs = [
        (">>> paddle.enable_static()", ">>> paddle.in_dynamic_mode()\nFalse"),
        (">>> paddle.set_default_dtype('float64')", ">>> paddle.ones([1]).dtype\npaddle.float64"),
        (">>> _ = paddle.set_grad_enabled(False)", ">>> paddle.is_grad_enabled()\nFalse"),
        (">>> _ = paddle.no_grad().__enter__()", ">>> paddle.is_grad_enabled()\nFalse"),
        (">>> paddle.set_printoptions(2)", ">>> '0.33]' in str(paddle.ones([1]) / 3)\nTrue"),
        (">>> _ = paddle.nn.Linear(1, 1)", ">>> paddle.nn.Linear(1, 1).full_name() != 'linear_0'\nTrue"),
        (
            ">>> paddle.enable_static(); _ = paddle.static.data('x', [1])",
            ">>> paddle.enable_static(); paddle.static.default_main_program().num_ops() > 0\nTrue",
        ),
        (
            ">>> _ = paddle.static.global_scope().var('kept')",
            ">>> paddle.static.global_scope().find_var('kept') is not None\nTrue",
        ),
    ]
    write("rfckit.toml", "doctest.share-process = true\n")
    found = verdicts(*(block for pair in pairs for block in pair))
    assert [each.partition(":")[0] for each in found] == ["passed", "failed"] * len(pairs)
