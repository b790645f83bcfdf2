import pytest

from rfckit.errors import RfckitError
from rfckit.project import load_project


def test_without_settings_the_package_is_paddle(tmp_path):
    project = load_project(start=tmp_path)
    assert (project.profile.package, project.settings_file) == ("paddle", None)


def test_the_nearest_settings_count_and_another_tools_pyproject_does_not(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text("[tool.ruff]\n")
    (tmp_path / "pyproject.toml").write_text('[tool.rfckit]\npackage = "numpy"\n')
    project = load_project(start=tmp_path / "inner")
    assert (project.root, project.profile.receiver) == (tmp_path, "numpy.ndarray")


def test_settings_as_windows_saves_them(tmp_path):
    (tmp_path / "rfckit.toml").write_bytes('\ufeffpackage\xa0=\t"numpy"\r\npaths = ["提案"]'.encode())
    settings = load_project(start=tmp_path).settings
    assert (settings.package, settings.paths) == ("numpy", ("提案",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'pakage = "a"', "unknown setting `pakage`; did you mean `package`"),
        (b'language = "zh-CN"', "`language` cannot be `zh-CN`; write one of `en`, `zh`"),
        (b"[lint]\nignroe = []", "did you mean `lint.ignore`"),
        (b'paths = "rfcs"', r"Expected `array`.*paths"),
        ("package = “numpy”".encode(), r"not valid TOML.*line 1"),
        ('paths = ["提案"]'.encode("gbk"), "not UTF-8"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(tmp_path, content, cause):
    (tmp_path / "rfckit.toml").write_bytes(content)
    with pytest.raises(RfckitError, match=rf"rfckit\.toml: .*{cause}"):
        load_project(start=tmp_path)
