import subprocess
import tomllib

import pytest
import yaml

WORKFLOW = ".github/workflows/rfckit.yml"
PADDLE = "# paddle.{0} 设计文档\n\n| API名称 | paddle.{0} |\n|---|---|\n| 提交作者 | 林梅 |\n\n参考 `torch.{0}`。\n"
NEP = "NEP {0}\n=====\n\n:Author: Mei Lin\n:Status: Draft\n\n>>> np.spread(a)\n"
EIP = "---\neip: {0}\ntitle: Blocks\nstatus: Final\n---\n\nSee https://numpy.org for more.\n"
MANUAL = {"README.md": "# Shop\n", "docs/install.md": "# Installing\n", "docs/use.md": "# Using it\n"}


@pytest.fixture
def init(tmp_path, run_cli):
    def run(files, *arguments, folder="."):
        for name, text in {".git/HEAD": "", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        status, out, err = run_cli("init", *arguments, cwd=tmp_path / folder)
        assert status == 0, err
        return out.split(), err

    return run


def step(root):
    return yaml.safe_load((root / WORKFLOW).read_text("utf-8"))["jobs"]["check"]["steps"][-1]


@pytest.mark.parametrize(
    ("files", "settings", "inputs"),
    [
        (
            {"rfcs/APIs/a.md": PADDLE.format("a"), "rfcs/ops/b.md": PADDLE.format("b"), "rfcs/README.md": "说明"},
            {"package": "paddle", "paths": ["rfcs"], "site": {"language": "zh"}},
            {"lang": "zh"},
        ),
        (
            {"docs/neps/nep-0001.rst": NEP.format(1), "conftest.py": "import scipy_doctest\n"},
            {"package": "numpy", "paths": ["docs/neps"], "doctest": {"style": "scipy"}},
            {"doctest": "true", "paddle": "false", "install": "numpy"},
        ),
        (
            {'新 "EIPS"/eip-1.md': EIP.format(1), '新 "EIPS"/eip-2.md': EIP.format(2)},
            {"package": "", "paths": ['新 "EIPS"']},
            {"paddle": "false"},
        ),
        (
            {
                "pyproject.toml": '[project]\nname = "My-Shop"\n',
                "src/my_shop/__init__.py": "",
                "docs/conf.py": 'extensions = ["sphinx.ext.doctest"]\n',
                "docs/api.md": ">>> my_shop.total(np.ones(2), np.ones(2))\n",
            },
            {"package": "my_shop", "paths": ["."], "modules": ["my_shop"], "doctest": {"style": "sphinx"}},
            {"doctest": "true", "paddle": "false", "install": "."},
        ),
    ],
    ids=["Paddle's RFCs", "NEPs in a manual", "no package", "a library's manual"],
)
def test_the_files_fit_the_repository(init, tmp_path, files, settings, inputs):
    assert init(MANUAL | files, "--action", "us/rfckit@abc")[0] == ["rfckit.toml", WORKFLOW]
    assert tomllib.loads((tmp_path / "rfckit.toml").read_text("utf-8")) == settings | {"lint": {"fail-on": "error"}}
    assert step(tmp_path) == {"uses": "us/rfckit@abc", "with": {"fail-on": "error"} | inputs}
    assert init({})[0] == []  # and rfckit reads the settings that it wrote


@pytest.mark.parametrize(
    ("existing", "written"),
    [
        ({"rfckit.toml": 'package = "numpy"\n'}, [WORKFLOW]),
        ({"pyproject.toml": '[tool.rfckit]\npackage = "numpy"\n'}, [WORKFLOW]),
        ({WORKFLOW: "mine"}, ["rfckit.toml"]),
        ({".github/workflows/ci.yaml": "run: rfckit check"}, ["rfckit.toml"]),
    ],
)
def test_what_is_there_is_kept(init, tmp_path, existing, written):
    out, err = init(existing | {"rfcs/a.md": PADDLE.format("a")})
    ((name, text),) = existing.items()
    assert (out, f"kept {name}" in err, (tmp_path / name).read_text()) == (written, True, text)
    assert written != [WORKFLOW] or step(tmp_path)["with"]["install"] == "numpy"


def test_a_project_in_a_subfolder(init, tmp_path):
    out, err = init({"design/a.md": PADDLE.format("a")}, folder="design")
    assert out == ["rfckit.toml", f"../{WORKFLOW}"]
    assert step(tmp_path)["with"]["working-directory"] == "design"
    assert "replace OWNER/rfckit@COMMIT" in err


@pytest.mark.parametrize("build", [{"setup.py": ""}, {"pyproject.toml": '[tool.poetry]\nname = "the-shop"\n'}])
def test_the_only_package_is_the_own_one_whatever_builds_it(init, tmp_path, build):
    _, err = init(build | {"shop/__init__.py": "", "tests/__init__.py": "", "use.md": "Call `shop.total`.\n"})
    assert (step(tmp_path)["with"]["install"], "move the" in err) == (".", False)
    assert tomllib.loads((tmp_path / "rfckit.toml").read_text())["modules"] == ["shop"]


def test_a_document_that_cannot_be_read_is_named(init, tmp_path):
    (tmp_path / "a.md").write_text(PADDLE.format("a"), "gbk")
    assert "a.md:1: not UTF-8" in init({})[1]


def test_settings_that_the_action_would_miss_are_pointed_out(init):
    assert "move the settings" in init({"ours.toml": 'package = ""\n'}, "--config", "ours.toml")[1]


def test_a_project_without_a_package_can_be_linted_at_once(init, run_cli):
    init({"eips/eip-1.md": EIP.format(1)})
    assert run_cli("lint") == (0, "Checked 1 file. No findings.\n", "")


def test_settings_above_the_repository_are_not_its_own(init, tmp_path):
    init({"rfckit.toml": 'package = "numpy"', "repo/.git/HEAD": "", "repo/a.md": "# A\n"}, folder="repo")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".git", "repo", "rfckit.toml"]
    assert step(tmp_path / "repo")["with"] == {"fail-on": "error", "paddle": "false"}


def test_no_link_leads_a_file_out_of_the_repository(run_cli, tmp_path):
    for folder in ("repo/.git", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "repo/.github").symlink_to(tmp_path / "elsewhere")
    status, _, err = run_cli("init", cwd=tmp_path / "repo")
    assert (status, "out of the repository" in err) == (2, True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("name", "written"), [("${{ github.sha }}", "${{ '${{' }} github.sha }}"), ('a: "b"\x7f\x85', 'a: "b"\x7f\x85')]
)
def test_a_folder_s_name_stays_text(init, tmp_path, name, written):
    init({f"{name}/{name}/a.md": PADDLE.format("a")}, folder=name)
    assert step(tmp_path)["with"]["working-directory"] == written
    assert tomllib.loads((tmp_path / name / "rfckit.toml").read_text("utf-8"))["paths"] == [name]


@pytest.mark.parametrize(
    ("framework", "inputs"),
    [
        ("paddle", {"install": ".[test]"}),
        ("torch", {"paddle": "false", "install": ".[test] torch"}),
        ("numpy", {"paddle": "false", "install": ".[test]"}),
    ],
)
def test_the_workflow_installs_what_the_package_imports(init, tmp_path, framework, inputs):
    project = '[project]\nname = "mysuite"\noptional-dependencies = { test = ["pytest"], gpu = [] }\n'
    init({"pyproject.toml": project, "mysuite/__init__.py": f"import {framework}\n"})
    assert step(tmp_path)["with"] == {"fail-on": "error", "doctest": "true", "verify": "true"} | inputs


CONFTEST = """
def names(doctest_namespace):
    import math as m
    doctest_namespace["math"] = m
    doctest_namespace["data"] = load()
"""


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("docs/conf.py", 'extensions = ["sphinx.ext.doctest"]\ndoctest_global_setup = "import math"\n', False),
        ("conftest.py", f"# run with --doctest-glob{CONFTEST}", True),
    ],
)
def test_the_check_that_it_writes_passes_where_the_project_s_own_does(init, run_cli, tmp_path, name, text, lost):
    _, err = init({name: text, "docs/old.rst": "Old\n===\n\n>>> 1\n1\n"})
    assert (f"could not carry over how examples are set up at {name}:5" in err) == lost
    assert step(tmp_path)["with"]["doctest"] == "true"
    (tmp_path / ".git/HEAD").unlink()
    for command in ("init -b main", "add .", "-c user.name=A -c user.email=a@example.org commit -m first"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    for shown, status in ((2, 0), (3, 1)):
        (tmp_path / "docs/new.rst").write_text(f"New\n===\n\n>>> math.floor(2.5)\n{shown}\n")
        assert run_cli("check", "--base", "main", "--fail-on", "error", "--doctest")[0] == status
