import msgspec
import pytest

from rfckit.api.model import FORMAT

OLD = {"a.md": "[Dead](lost.md)\n", "b.md": "Fine.\n"}
IGNORING = '[lint]\nignore = ["markup-link-dead"]\n'
PYPROJECT = '[project]\nname = "x"\n[tool.rfckit.lint]\nignore = ["markup-link-dead"]\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"rfckit.toml": IGNORING}, {"rfckit.toml": ""}),
        ({"rfckit.toml": IGNORING}, {"rfckit.toml": None}),
        ({"rfckit.toml": '[lint.severity]\nmarkup = "hint"\n'}, {"rfckit.toml": ""}),
        ({"pyproject.toml": PYPROJECT}, {"pyproject.toml": "[tool.rfckit]\n"}),
        ({"pyproject.toml": PYPROJECT}, {"pyproject.toml": None}),
        ({"pyproject.toml": PYPROJECT}, {"rfckit.toml": ""}),
    ],
    ids=["rule enabled", "deleted", "hint raised", "pyproject", "pyproject deleted", "overruled by a new file"],
)
def test_stricter_settings_answer_for_what_they_uncover(repo, check, before, after):
    repo.start(OLD | before)
    repo.commit(after)
    report = check()
    assert (report["status"], report["checked"], report["brief"]) == (1, 2, [("a.md", 1, "lost.md")])


@pytest.mark.parametrize("before", [{}, {"rfckit.toml": "not toml"}, {"rfckit.toml": '[lint]\nignore = ["gone"]\n'}])
def test_adopting_or_mending_the_settings_passes(repo, check, before):
    repo.start(OLD | before | {"gbk.md": "参数说明".encode("gbk"), ".gitignore": "scratch/\n"})
    repo.commit({"rfckit.toml": '[lint.severity]\nmarkup = "error"\n', "scratch/x.md": "[Dead](lost.md)\n"})
    report = check()
    assert (report["status"], report["checked"], report["brief"]) == (0, 2, [])


def test_the_rest_of_pyproject_is_no_setting(repo, check):
    repo.start(OLD | {"pyproject.toml": PYPROJECT})
    repo.commit({"pyproject.toml": PYPROJECT.replace('"x"', '"y"')})
    assert check()["checked"] == 0


def test_a_new_index_selects_everything_and_is_compared_with_the_old_one(repo, check):
    def index(*params):
        api = {"name": "paddle.abs", "kind": "function", "params": [[name] for name in params]}
        fields = {"package": "paddle", "version": "1", "apis": {"paddle.abs": api}, "members": {"paddle": "abs"}}
        return msgspec.json.encode({"format": FORMAT} | fields)

    page = "abs\n---\n\n.. py:function:: paddle.abs(x, name)\n"
    repo.start({"rfckit.toml": 'index = "api.json"\n', "api.json": index("x", "name"), "abs_cn.rst": page})
    repo.commit({"api.json": index("x")})
    report = check()
    assert report["brief"] == [("abs_cn.rst", 4, "name")]
    assert report["index"]["origin"] == "api.json"
