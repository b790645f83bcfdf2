"""RFCs that cannot be exported, or not in full."""

import pytest


def test_an_rfc_without_a_reference_gets_a_stub_and_a_failing_test(run_cli, tmp_path, catalogue, sample_rfc):
    (tmp_path / "rfc.md").write_text(sample_rfc.replace("| Reference | foo.py |\n", ""))
    status, _, err = run_cli("export", "rfc.md", "out")
    assert (status, "no reference implementation of `foo`" in err) == (0, True)
    assert "raise NotImplementedError" in (tmp_path / "out/foo.py").read_text("utf-8")
    assert "self.fail(" in (tmp_path / "out/test_foo.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No such file"),
        ({"rfc.md": "# Notes\n"}, "proposes no API"),
        ({"rfc.md": "{rfc}"}, "foo.py: No such file"),
        ({"rfc.md": "{rfc}", "foo.py": "def foo("}, "not valid Python"),
        ({"rfc.md": "{rfc}", "foo.py": "{code}", "rfckit.toml": 'package = "numpy"'}, "Paddle's conventions"),
        ({"rfc.md": "{rfc}", "foo.py": "{code}", "out": "a file"}, "out: exists already"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_its_cause(run_cli, tmp_path, files, cause, sample_rfc, sample_code):
    for name, text in files.items():
        (tmp_path / name).write_text(text.format(rfc=sample_rfc, code=sample_code))
    status, _, err = run_cli("export", "rfc.md", "out")
    assert (status, cause in err) == (2, True)
    assert {file.name for file in tmp_path.iterdir()} == set(files)
