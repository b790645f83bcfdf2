"""What is new and what is old. A dead link is the fault: its `found` is the link's target."""

import pytest

FAULTY = "# Notes\n\nFirst words.\n\nSee [the plan](lost.md).\n\nMore words.\n\nLast words.\n"
IMPLEMENTATION = "def nanvar(x, axis=None, unbiased=True, name=None):\n    return x\n"


def outcome(report):
    return report["status"], report["brief"]


def test_rewording_a_faulty_document_passes(repo, check, run_cli):
    repo.start({"a.md": FAULTY})
    repo.commit({"a.md": FAULTY.replace("First words", "Other words")})
    assert run_cli("lint", cwd=repo.root)[0] == 1
    status, out, _ = run_cli("check", "--base", "main", cwd=repo.root)
    assert status == 0
    assert "Checked 1 file " in out
    assert "No new findings. Left out 1 older finding." in out


def test_only_the_new_finding_is_reported(repo, check):
    repo.start({"a.md": FAULTY, "b.md": FAULTY})
    repo.commit({"a.md": FAULTY + "\n[More](new.md)\n"})
    assert outcome(check()) == (1, [("a.md", 11, "new.md")])


def test_every_finding_of_a_new_file_is_new_even_if_it_is_a_copy(repo, check):
    repo.start({"a.md": FAULTY})
    repo.commit({"b.md": FAULTY, "a.md": FAULTY + "\nMore.\n"})
    assert outcome(check()) == (1, [("b.md", 5, "lost.md")])


@pytest.mark.parametrize(
    "edited",
    [
        "Intro.\n\n" * 30 + FAULTY,
        FAULTY.replace("See [the plan](lost.md).\n\n", "") + "\nSee [the plan](lost.md).\n",
        FAULTY.replace("See [the plan]", "Do read [our plan]"),
        "\ufeff" + FAULTY.replace("\n", "\r\n"),
    ],
    ids=["pushed down", "moved", "its own line reworded", "saved on Windows"],
)
def test_an_old_finding_stays_old(repo, check, edited):
    repo.start({"a.md": FAULTY})
    repo.commit({"a.md": edited})
    report = check()
    assert (*outcome(report), report["checked"]) == (0, [], 1)


@pytest.mark.parametrize(
    ("edited", "line"), [("[Again](lost.md)\n\n" + FAULTY, 1), (FAULTY + "\n[Again](lost.md)\n", 11)]
)
def test_of_two_like_findings_the_one_in_the_new_text_is_blamed(repo, check, edited, line):
    repo.start({"a.md": FAULTY})
    repo.commit({"a.md": edited})
    assert outcome(check()) == (1, [("a.md", line, "lost.md")])


def test_mending_one_fault_does_not_pay_for_another(repo, check):
    repo.start({"a.md": FAULTY})
    repo.commit({"a.md": FAULTY.replace("lost.md", "other.md")})
    assert outcome(check()) == (1, [("a.md", 5, "other.md")])


@pytest.mark.parametrize("how", ["commit", "write"])
def test_a_renamed_and_edited_file_keeps_its_old_findings(repo, check, how):
    repo.start({"a.md": FAULTY, "keep.md": "Kept.\n"})
    getattr(repo, how)({"a.md": None, "新/b.md": FAULTY.replace("See", "Read") + "\n[More](new.md)\n"})
    assert outcome(check()) == (1, [("新/b.md", 11, "new.md")])


def test_a_finding_that_quotes_the_file_name_survives_a_rename(repo, check, run_cli):
    rfc = "# Lazy imports\n\n| Author | Mei Lin |\n|---|---|\n| Submission date | 2026-03-01 |\n| Version | V1.0 |\n"
    rfc += "| File name | 20260301_wrong.md |\n"
    repo.start({"20260301_lazy.md": rfc})
    repo.commit({"20260301_lazy.md": None, "20260301_lazy_imports.md": rfc})
    assert "template-file-name-row" in run_cli("lint", cwd=repo.root)[1]
    assert outcome(check()) == (0, [])


def test_a_move_that_breaks_a_link_is_blamed(repo, check):
    repo.start({"a.md": "![A plot](plot.png)\n", "plot.png": b"\x89PNG"})
    repo.commit({"a.md": None, "deep/a.md": "![A plot](plot.png)\n"})
    assert outcome(check()) == (1, [("deep/a.md", 1, "plot.png")])


def test_a_faulty_passage_that_moves_to_another_file_stays_old(repo, check):
    repo.start({"a.md": FAULTY})
    repo.commit({"a.md": FAULTY.replace("See [the plan](lost.md).", ""), "b.md": "See [the plan](lost.md).\n"})
    assert outcome(check()) == (0, [])


def test_an_untouched_line_that_an_edit_makes_wrong_is_blamed(repo, check):
    rfc = (
        "# paddle.nanvar 设计文档\n\n| API名称 | paddle.nanvar |\n|---|---|\n| 提交作者 | 林梅 |\n\n"
        "# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n"
        "`paddle.nanvar(x, axis=None, unbiased=True, name=None)`\n\n"
        "- `x` (Tensor)：输入。\n- `axis` (int)：轴。\n- `unbiased` (bool)：是否无偏。\n- `name` (str)：名称。\n"
    )
    repo.start({"a.md": rfc})
    repo.commit({"a.md": rfc.replace("unbiased=True, ", "")})
    assert outcome(check()) == (1, [("a.md", 15, "unbiased")])

    repo.commit({"a.md": rfc.replace("林梅 |", "林梅 |\n| 参考实现 | impl.py |"), "impl.py": IMPLEMENTATION})
    repo.git("branch", "--force", "main")
    repo.commit({"impl.py": IMPLEMENTATION.replace("unbiased", "correction")})
    report = check()
    assert report["status"] == 1
    assert any("correction" in finding["message"] for finding in report["findings"])


def test_a_file_that_cannot_be_read_does_not_stop_the_rest(repo, check):
    repo.start({"a.md": "Fine.\n"})
    repo.commit({"gbk.md": "参数说明".encode("gbk"), "z.md": FAULTY})
    report = check()
    assert outcome(report) == (2, [("z.md", 5, "lost.md")])
    assert report["errors"] == ["gbk.md:1: not UTF-8 (GBK or UTF-16?); save it as UTF-8"]


def test_a_link_that_a_rename_mends_does_not_answer_for_one_that_it_breaks(repo, check):
    repo.start({"c.md": "[One](alpha.md)\n\n[Two](beta.md)\n\n[Old](far/alpha.md)\n", "alpha.md": "# Text\n"})
    repo.commit({"alpha.md": None, "beta.md": "# Text\n"})
    assert check()["brief"] == [("c.md", 1, "alpha.md")]


def test_a_symbolic_link_that_now_leads_nowhere_is_blamed(repo, check):
    (link := repo.root / "plot.png").symlink_to("one.png")
    repo.start({"a.md": "![Plot](plot.png)\n", "one.png": "x"})
    link.unlink()
    link.symlink_to("two.png")
    assert check()["brief"] == [("a.md", 1, "plot.png")]
