import os
import re
import shutil
import subprocess
import sys

import pytest


def rfc(api, text=""):
    return f"# {api}\n\n| API名称 | {api} |\n|-|-|\n| 提交作者 | ann |\n\n{text}\n"


def stamps(site):
    return {file.relative_to(site.folder).as_posix(): file.stat().st_mtime_ns for file in site.folder.rglob("*")}


def test_a_rebuild_rewrites_what_an_edit_touches_and_no_more(publish):
    files = {f"rfcs/{name}.md": rfc(f"paddle.{name}") for name in ("nanmean", "nansum", "take")}
    before = stamps(publish(files))
    site = publish({"rfcs/nanmean.md": rfc("paddle.nanmean", "Built on `paddle.nansum`.")})
    changed = {name for name, stamp in stamps(site).items() if before.get(name) != stamp}
    assert changed & {"nanmean.html", "nansum.html", "take.html"} == {"nanmean.html", "nansum.html"}
    assert site.page("nanmean").select_one(".rfc-evidence ul:last-child a")["href"] == "nansum.html"
    assert site.page("nansum").select_one(".rfc-evidence ul:last-child a")["href"] == "nanmean.html"


def test_a_rebuild_follows_files_that_come_go_and_change(publish, tmp_path):
    publish({"rfcs/rfc.md": "# A\n\n[b](b.md) ![c](c.png)", "rfcs/c.png": "1", "rfcs/old.md": "# Old\n\n![d](d.png)"})
    publish({"rfcs/d.png": "2", "out/CNAME": "mine"})
    assert (tmp_path / "out/_files/d.png").is_file()
    (tmp_path / "rfcs/old.md").unlink()
    site = publish({"rfcs/b.md": "# B", "rfcs/c.png": "3"})
    assert site.prose().a["href"] == "b.html"
    assert (site.folder / "_files/c.png").read_text() == "3"
    assert sorted(site.entries()) == ["b.md", "rfc.md"]
    assert [(site.folder / name).exists() for name in ("old.html", "_files/d.png", "CNAME")] == [False, False, True]


def test_a_file_that_is_put_back_to_an_older_one_is_rebuilt(publish, tmp_path):
    publish("# New")
    (tmp_path / "rfcs/rfc.md").write_text("# Old")
    os.utime(tmp_path / "rfcs/rfc.md", (1, 1))
    assert publish({}).page().h1.text == "Old"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# 设计".encode("gbk"), "not UTF-8"),
        (">" * 50 + " a", "nest deeper"),
        ("a" * 2**21 + "a", "larger than"),
        ("<div></b>" * 2001, "HTML tags are open"),
    ],
    ids=["gbk", "deep", "large", "deep-html"],
)
def test_a_bad_file_is_reported_on_every_build_and_stops_nothing(publish, content, cause):
    for files in ({"rfcs/bad.md": content, "rfcs/rfc.md": "# Good"}, {}):
        site = publish(files)
        assert site.status == 2
        assert re.search(f"rfckit: error: rfcs/bad.md.*{cause}", site.errors)
        assert cause in site.page("bad").main.text
        assert site.page().h1.text == "Good"


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, (), "rfcs: no such folder"),
        ({"rfcs/a.png": ""}, (), "rfcs: no RFCs in this folder"),
        ("# A", ("--doctest-report", "none.json"), "none.json: No such file"),
        ("# A", ("--bench-report", "rfcs/rfc.md"), "rfcs/rfc.md: not a bench report"),
        ("# A", ("--sphinx-conf", "conf.py"), "conf.py: not a Sphinx conf.py"),
        ({"rfcs/a.md": "", "conf.py": ""}, ("--sphinx-conf", "conf.py"), 'must include "rfckit.site"'),
    ],
)
def test_what_cannot_be_built_gets_one_clear_line(publish, files, arguments, message):
    site = publish(files, *arguments)
    assert site.status == 2
    assert message in site.errors.splitlines()[-1]


def test_errors_and_warnings_follow_the_language(publish):
    files = {"rfcs/bad.md": "# 设计".encode("gbk"), "rfcs/rfc.md": "# A\n\n<svg></svg>"}
    site = publish(files, "--lang", "zh")
    assert "请另存为 UTF-8" in site.page("bad").main.text
    assert re.findall("请另存为|按文本显示", site.errors) == ["请另存为", "按文本显示"]
    assert re.findall("save it as|shown as text", publish({}).errors) == ["save it as", "shown as text"]


def test_the_cache_keeps_nothing_for_a_deleted_site(publish, tmp_path, monkeypatch):
    monkeypatch.setattr("rfckit.site.workshop.cache_dir", lambda: tmp_path / "cache")
    shutil.rmtree(publish("# A", output="first").folder)
    publish({})
    assert len(list(tmp_path.glob("cache/sites/*"))) == 1


def test_without_a_cache_the_site_is_still_built(publish, tmp_path, monkeypatch):
    monkeypatch.setattr("rfckit.site.workshop.cache_dir", lambda: tmp_path / "rfcs/rfc.md")
    site = publish("# A")
    assert (site.status, site.page().h1.text) == (0, "A")
    assert "every page is built" in site.errors


MANUAL = {
    "conf.py": 'extensions = ["rfckit.site"]\nrfckit_source = "rfcs"\nmyst_enable_extensions = ["dollarmath"]\n',
    "index.md": "# Manual\n\n```{toctree}\nrfcs/rfc\n```\n\n```{note}\n$x$ in [the design](rfcs/rfc.md#设计)\n```\n",
    "rfcs/rfc.md": "# A <b>b</b> &lt;i&gt;\n\n## 设计\n\n[manual](../index.md)\n\n```{note}\nplain\n```\n",
}


def test_a_manual_keeps_full_myst_beside_the_rfcs(publish):
    site = publish(MANUAL, "--sphinx-conf", "conf.py", "--strict")
    assert site.status == 0, site.errors
    manual = site.prose("index")
    assert manual.select(".admonition math")
    assert manual.select_one(".admonition a")["href"] == "rfcs/rfc.html#设计"
    assert manual.select_one(".toctree-l1").text == "A b <i>"
    assert site.prose("rfcs/rfc").select_one("p a")["href"] == "../index.html"
    assert site.prose("rfcs/rfc").pre.text == "plain\n"
    assert site.page("by-date").select("tr[data-area]")


def test_strict_fails_on_a_warning_however_often_it_is_run(publish):
    for files in (MANUAL | {"index.md": "# Manual\n\n[a](missing.md)"}, {}):
        site = publish(files, "--sphinx-conf", "conf.py", "--strict")
        assert site.status == 1
        assert "missing.md" in site.errors


def test_sphinx_build_loads_the_extension_with_another_theme_and_builder(publish, tmp_path):
    publish(MANUAL | {"conf.py": MANUAL["conf.py"] + 'html_theme = "nature"\nexclude_patterns = ["out"]'})
    command = [sys.executable, "-m", "sphinx", "-W", "-q", "-j2", "-b", "dirhtml", ".", "built"]
    subprocess.run(command, cwd=tmp_path, check=True)
    page = (tmp_path / "built/rfcs/rfc/index.html").read_text("utf-8")
    assert "nature.css" in page
    assert '<a href="../../">manual</a>' in page
    assert (tmp_path / "built/search/index.html").is_file()


def test_a_conf_py_among_the_rfcs_needs_only_the_extension(publish):
    files = {"rfcs/conf.py": 'extensions = ["rfckit.site"]', "rfcs/rfc.md": "# A\n\n```{note}\nplain\n```"}
    site = publish(files, "--sphinx-conf", "rfcs/conf.py", "--strict")
    assert (site.status, site.prose().pre.text) == (0, "plain\n")
    assert (site.folder / "_static/rfckit.css").is_file()


def test_the_projects_templates_may_lie_outside_the_folder(publish):
    template = "# Title\n\n## Motive\n\n## Design\n\n## Tests\n\n## Risks\n"
    files = {"rfckit.toml": 'templates = ["ours.md"]', "ours.md": template}
    site = publish(files | {"rfcs/rfc.md": "# A\n\n## Motive\n\na\n\n## Design\n\nb\n\n## Tests\n\nc\n"})
    assert site.status == 0, site.errors
    assert "Risks" in site.page().select_one(".rfc-evidence").text
