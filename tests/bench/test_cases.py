from pathlib import Path

import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.bench.cases import find_cases
from rfckit.bench.results import BENCH_REPORT
from rfckit.documents.source import read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.project import load_project

ROOT = Path(__file__).parents[2]
GOOD = """
[implementations]
numpy = "x + x"
reference = "numpy.twice(x)"
[[cases]]
name = "small"
inputs.x = { shape = [2, 3], nan = 0.5 }
arguments = { axis = 1 }
"""


def cases_of(path):
    return find_cases(Analysis(read_source(path), load_project(start=path.parent), DiskTree()))


def test_reads_a_case(write_rfc):
    (case,) = cases_of(write_rfc(GOOD))
    assert (case.name, case.line, list(case.implementations)) == ("small", 11, ["reference", "numpy"])
    assert case.workload.describe() == "x: float32[2, 3] (50% nan), axis=1"


def test_a_file_saved_on_windows_reads_the_same(write_rfc):
    path = write_rfc(GOOD)
    clean = cases_of(path)[0]
    for file in (path, path.with_name("twice.py")):
        file.write_bytes(("\ufeff" + file.read_text().replace("\n", "\r\n").replace(" = ", "\xa0= ")).encode())
    assert (cases_of(path)[0].digest, cases_of(path)[0].line) == (clean.digest, clean.line)


def test_the_digest_follows_what_the_reference_imports(write_rfc, tmp_path):
    path = write_rfc(GOOD)
    (tmp_path / "twice.py").write_text("from helper import twice")
    digests = []
    for factor in (2, 3):
        (tmp_path / "helper.py").write_text(f"import twice\ntwice = lambda x: x * {factor}")
        digests.append(cases_of(path)[0].digest)
    assert digests[0] != digests[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("arguments", "argumnets", "did you mean `cases.arguments`"),
        ("shape", "shpe", "did you mean `cases.inputs.x.shape`"),
        ("[2, 3]", "[2，3]", r"not valid TOML.*line 17"),
        ("[2, 3]", "[-2]", ">= 0"),
        ("nan = 0.5", 'dtype = "float128"', "float128"),
        ("nan = 0.5", 'nan = 0.5, dtype = "int32"', "int32 has no nan"),
        ("nan = 0.5", "low = 2", "must be below"),
        ("nan = 0.5 }", 'dtype = "int32" }\nbackward = true', "needs a floating-point input"),
        ("axis = 1", "x = 1", "both an input and an argument"),
        ("axis = 1", "lambda = 1", "`lambda` cannot name"),
        ("axis = 1", "day = 2026-01-01", "date"),
        ('"small"', '"a b"', "`a b` cannot name"),
        ('name = "small"', 'name = "small"\n[[cases]]\nname = "small"', "two cases are named `small`"),
        ("reference =", "shipped =", "needs one named `reference`"),
        ("numpy =", "pytorch =", "`pytorch` needs a `framework`, one of numpy, paddle, torch"),
        ('"x + x"', '{ call = "x", stup = "" }', "stup"),
        ("x + x", "x +", "`numpy` is not valid Python"),
        ("x + x", "y = x", "must end with an expression"),
    ],
)
def test_a_wrong_declaration_is_named(write_rfc, old, new, message):
    with pytest.raises(RfckitError, match=rf"rfc\.md:11: bench cases: .*{message}"):
        cases_of(write_rfc(GOOD.replace(old, new)))


def test_our_saved_report_shows_each_of_our_rfcs_on_the_other_frameworks():
    report = BENCH_REPORT.load(ROOT / "rfcs" / "bench.json")
    assert report.count("failed") == report.count("skipped") == 0
    for case in report.cases:
        assert case.name in [declared.name for declared in cases_of(ROOT / case.path)]
        assert {"torch", "tensorflow"} < {one.framework for one in case.measurements}
    assert len({case.path for case in report.cases}) >= 2


def test_a_result_is_stale_once_a_helper_in_another_folder_changes(write_rfc, bench, tmp_path):
    path = write_rfc(GOOD)
    (tmp_path / "twice.py").write_text("from lib.helper import twice")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "helper.py").write_text("twice = lambda x: x * 2")
    assert bench()[0] == 0
    (result,) = BENCH_REPORT.load(tmp_path / "report.json").cases
    assert not cases_of(path)[0].outdates(result)
    (tmp_path / "lib" / "helper.py").write_text("twice = lambda x: x * 3")
    assert cases_of(path)[0].outdates(result)
