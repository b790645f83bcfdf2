import contextlib
import json
from collections import Counter

import pytest

from rfckit.gate.change import read_change
from rfckit.gate.selection import select
from rfckit.gate.sides import Sides
from rfckit.linting.manual import fixtures
from rfckit.project import load_project
from rfckit.rules.registry import all_rules

PNG = b"\x89PNG"


def touched(repo):
    with contextlib.chdir(repo.root):
        found = select(Sides(read_change("main"), load_project())).touched
    return [path.relative_to(repo.root).as_posix() for path in found]


@pytest.mark.parametrize(
    ("image", "link"),
    [
        ("rfcs/images/plot.png", "![](images/plot.png)"),
        ("rfcs/images/plot.png", "![](../rfcs/images/plot.png)"),
        ("rfcs/images/plot.png", "![](/rfcs/images/plot.png)"),
        ("plot.png", "![](/plot.png)"),
        ("plot.png", "![](../plot.png)"),
        ("rfcs/plot.png", "![][plot]\n\n[plot]: ./plot.png"),
        ("rfcs/a_b.png", r"![](a\_b.png)"),
        ("rfcs/图 1.png", "![](%E5%9B%BE%201.png)"),
        ("rfcs/图 1.png", "![](<图 1.png>)"),
        ("rfcs/a&b.png", '<img src="a&amp;b.png">'),
        ("rfcs/and&not.png", "![](and&not.png)"),
        ("rfcs/data/only.csv", "[The data](data/)"),
        ("rfcs/other.md", "[The other](other.md#design)"),
    ],
)
def test_a_deletion_is_blamed_for_the_link_that_it_breaks(repo, check, image, link):
    repo.start({"rfcs/a.md": f"{link}\n\n[Old](lost.md)\n", "rfcs/b.md": "[Old](lost.md)\n", image: "Content.\n"})
    repo.commit({image: None})
    report = check()
    assert [(path, line) for path, line, _ in report["brief"]] == [("rfcs/a.md", 1)]
    assert report["status"] == 1


def test_a_link_to_a_file_or_folder_that_the_change_adds_was_dead_in_the_base(repo, check):
    repo.start({"a.md": "[Data](data) and [plot](data/plot.png)\n"})
    repo.commit({"data/plot.png": PNG, "a.md": "[Data](data) and [plot](data/plot.png), [new](new.md)\n"})
    assert check()["brief"] == [("a.md", 1, "new.md")]


def test_a_like_name_selects_nothing(repo):
    names = ["other/plot.png", "subplot.png", "plot.png2"]
    repo.start({"a.md": " ".join(f"![]({name})" for name in names), "plot.png": PNG} | dict.fromkeys(names, PNG))
    repo.commit({"plot.png": None})
    assert touched(repo) == []


def test_an_edited_document_or_image_does_not_select_those_that_link_to_it(repo):
    repo.start({"a.md": "[B](b.md) ![](plot.png)\n", "b.md": "B.\n", "plot.png": PNG})
    repo.commit({"b.md": "Other.\n", "plot.png": PNG + b"2"})
    assert touched(repo) == ["b.md"]


@pytest.mark.parametrize(
    ("edit", "selected"),
    [
        ({"rfcs/impl.py": "# edited\n"}, ["rfcs/a.md"]),
        ({"rfcs/unused.py": "# edited\n"}, []),
        ({"rfcs/dssm/model.py": None}, ["rfcs/dssm/config.yaml"]),
    ],
)
def test_changed_code_selects_the_documents_that_read_it(repo, edit, selected):
    repo.start(
        {
            "rfcs/a.md": "| Reference | impl.py |\n|---|---|\n",
            "rfcs/b.md": "It is not like `impl.py` or `unused.py`.\n",
            "rfcs/dssm/config.yaml": 'workspace: .\nphase:\n- model: "{workspace}/model.py"\n',
            **dict.fromkeys(["rfcs/impl.py", "rfcs/unused.py", "rfcs/dssm/model.py"], ""),
        }
    )
    repo.commit(edit)
    assert touched(repo) == selected


def test_paths_and_exclusions_hold(repo, check):
    settings = 'paths = ["rfcs"]\nexclude = ["rfcs/old"]\n'
    repo.start({"rfckit.toml": settings, "rfcs/a.md": "Fine.\n"})
    repo.commit(dict.fromkeys(["README.md", "rfcs/old/b.md", "rfcs/c.md"], "[Dead](lost.md)\n"))
    assert check()["brief"] == [("rfcs/c.md", 1, "lost.md")]
    assert check("README.md")["brief"] == [("README.md", 1, "lost.md")]


def test_deleting_the_last_document_passes(repo, check):
    repo.start({"rfckit.toml": 'paths = ["rfcs"]\n', "rfcs/a.md": "Fine.\n"})
    repo.commit({"rfcs/a.md": None})
    assert check()["status"] == 0


def test_paths_that_match_nothing_are_an_error_and_not_a_pass(repo, run_cli):
    repo.start({"rfckit.toml": 'paths = ["rfc"]\n', "rfcs/a.md": "Fine.\n"})
    assert run_cli("check", "--base", "main", cwd=repo.root) == (2, "", "rfckit: rfc: no such file or folder\n")


def fixtures_with_companions():
    for rule in all_rules().values():
        companions = {each.file_name: each.text for each in fixtures(rule) if each.role == "file"}
        for each in (each for each in fixtures(rule) if companions and rule.kinds and each.role != "file"):
            name = each.file_name or {"markdown": "rfc.md", "rst": "page.rst"}.get(each.language, "config.yaml")
            if each.language != "python":
                yield pytest.param({name: each.text}, companions, id=f"{rule.name}-{each.role}")


@pytest.mark.parametrize("adds", [True, False], ids=["added", "deleted"])
@pytest.mark.parametrize(
    ("document", "companions"),
    [*fixtures_with_companions(), ({"a.md": "[It](sub#plan)\n", "sub/b.md": ""}, {"sub/README.md": "# Design\n"})],
)
def test_whatever_a_rule_reads_besides_its_document_selects_that_document(
    repo, check, run_cli, document, companions, adds
):
    """It holds the quick search of the text to every rule, those to come too."""

    def counted(report):
        return Counter((each["path"], each["rule"], each["message"]) for each in report["findings"])

    def lint():
        return counted(json.loads(run_cli("lint", "--format", "json", cwd=repo.root)[1]))

    repo.start(document | ({} if adds else companions))
    base = lint()
    repo.commit(companions if adds else dict.fromkeys(companions))
    assert counted(check()) == lint() - base


def test_a_rename_does_not_make_new_what_another_file_says_of_it(repo, check):
    repo.start({"0007-a.md": "# A\n\nOne.\n", "0007-b.md": "# B\n\nTwo.\n"})
    repo.commit({"0007-a.md": None, "0007-c.md": "# A\n\nOne.\n"})
    report = check()
    assert (report["checked"], report["brief"]) == (2, [])


@pytest.mark.parametrize("name", ["帕累托分布", "TestPareto"])
def test_a_change_to_an_rfc_selects_the_one_that_was_copied_from_it(repo, check, name):
    def rfc(api, chinese, tests):
        return f"# paddle.distribution.{api}\n\n## 概述\n\n新增{chinese}分布。\n\n## 测试\n\n{tests}\n"

    sentence, pareto, rayleigh = f"按公式算出{name}的均值和方差。", "1_design_for_Pareto.md", "2_design_for_Rayleigh.md"
    repo.start({pareto: rfc("Pareto", "帕累托", "无。"), rayleigh: rfc("Rayleigh", "瑞利", sentence)})
    repo.commit({pareto: rfc("Pareto", "帕累托", sentence)})
    assert check()["brief"] == [(rayleigh, 9, name)]
