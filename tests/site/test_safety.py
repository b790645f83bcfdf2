import os
from urllib.parse import quote

import pytest

SECRET = "the-private-words"
ROUTES = {
    "include": "```{include} ../secret.txt\n```",
    "literalinclude": "```{literalinclude} ../secret.txt\n```",
    "raw": "```{raw} html\n:file: ../secret.txt\n```",
    "eval-rst": "```{eval-rst}\n.. include:: ../secret.txt\n```",
    "csv-table": "```{csv-table}\n:file: ../secret.txt\n```",
    "download": "{download}`../secret.txt`",
    "link": "[a](../secret.txt) [b](/secret.txt) [c](ROOT/secret.txt) [d](%2e%2e/secret.txt) [e](..\\secret.txt)",
    "image": '![a](../secret.png) <img src="../secret.png"> ![b](../secret.svg) ![c](file://ROOT/secret.png)',
    "linked-file": "[a](link.txt) ![b](link.png)",
    "linked-folder": "[a](above/secret.txt) ![b](above/secret.png)",
    "hidden": "[a](.git/config) [b](to-hidden.txt)",
    "reference": "| API名称 | paddle.f |\n|-|-|\n| Reference | ../secret.py |\n\n`paddle.f(y)`",
    "front-matter": (
        "---\nmyst:\n  gfm_only: false\n  enable_extensions: [substitution]\n"
        "  substitutions:\n    s: \"{{ env.srcdir.__class__('ROOT/secret.txt').read_text() }}\"\n---\n"
        "{{ s }}\n\n```{include} ../secret.txt\n```"
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_no_file_from_outside_is_published(publish, tmp_path, route):
    (tmp_path / "rfcs").mkdir()
    links = {"link.txt": "../secret.txt", "link.png": "../secret.png", "above": "..", "to-hidden.txt": ".git/config"}
    for name, target in links.items():
        (tmp_path / "rfcs" / name).symlink_to(target)
    outside = dict.fromkeys(("secret.txt", "secret.png", "secret.svg", "rfcs/.git/config"), SECRET)
    code = {"secret.py": f"def f(x='{SECRET}'): ..."}
    site = publish(outside | code | {"rfcs/rfc.md": ROUTES[route].replace("ROOT", str(tmp_path))})
    assert site.status == 0
    assert site.prose().select("p, pre")
    assert site.files_with(SECRET) == []
    assert not site.page().select("img[src]")
    assert not (site.folder / "_files").exists()


def test_an_rfc_that_links_outside_is_named_and_left_out(publish, tmp_path):
    (tmp_path / "rfcs").mkdir()
    (tmp_path / "rfcs/linked.md").symlink_to("../secret.md")
    (tmp_path / "rfcs/loop").symlink_to(".")
    site = publish({"secret.md": f"# {SECRET}", "rfcs/rfc.md": "# A"})
    assert site.status == 2
    assert "rfcs/linked.md: not published" in site.errors
    assert (list(site.entries()), site.files_with(SECRET)) == (["rfc.md"], [])


def test_no_linked_file_is_served_as_something_that_runs(publish):
    script = "<script>alert(1)</script>"
    files = {f"rfcs/a.{suffix}": script for suffix in ("html", "svg", "js")} | {
        "rfcs/b.html": b"\xff" + script.encode()
    }
    site = publish(files | {"rfcs/rfc.md": "# A\n\n[1](a.html) [2](a.svg) [3](a.js) [4](b.html) ![5](a.html)"})
    assert [file.name for file in site.files_with(script)] == ["b.html.bin"]
    assert site.page("_files/a.html").pre.text.strip() == script


def test_names_and_titles_stay_text_in_a_theme_that_does_not_escape_them(publish):
    name = "';alert(1);'<img src=x>"
    files = {
        "conf.py": 'extensions = ["rfckit.site"]\nrfckit_source = "rfcs"\nhtml_theme = "pydata_sphinx_theme"\n'
        # The theme changes these in place. Sphinx's own defaults would carry that into later builds in this process.
        "html_theme_options, html_context, templates_path, html_css_files, html_js_files = {}, {}, [], [], []",
        f"rfcs/{name}.md": f"# &lt;img src=x&gt;\n\n[a]({quote(name)}.txt)",
        f"rfcs/{name}.txt": "a",
    }
    site = publish(files, "--sphinx-conf", "conf.py")
    pages = [file.read_text("utf-8") for file in site.folder.rglob("*alert*.html")]
    assert len(pages) == 2
    assert not any("<img src=x" in page or "';alert" in page for page in pages)


RUNS = "import pathlib\npathlib.Path(__file__).with_name('ran').touch()\ndef f(x): ...\n"
WITH_REFERENCE = "# f\n\n| API名称 | paddle.f |\n|-|-|\n| Reference | impl.py |\n"


def test_nothing_in_source_runs_or_configures_the_build(publish, tmp_path):
    files = {f"rfcs/{name}.py": RUNS for name in ("conf", "impl", "sitecustomize", "myst_parser")}
    files |= {"rfcs/rfckit.toml": "[site]\nautodoc = true", "rfcs/_templates/page.html": SECRET}
    site = publish(files | {"rfcs/rfc.md": f"{WITH_REFERENCE}\n```python\nopen('rfcs/ran', 'w')\n```"})
    assert site.status == 0
    assert not (tmp_path / "rfcs/ran").exists()
    assert site.files_with(SECRET) == []
    assert site.page().find("a", string="source")["href"] == "_files/impl.py.html"


def test_settings_inside_source_count_only_when_named(publish, run_cli, tmp_path):
    publish({"rfcs/rfckit.toml": "[site]\nautodoc = true", "rfcs/impl.py": RUNS, "rfcs/rfc.md": WITH_REFERENCE})
    status, _, errors = run_cli("html", ".", "../out", cwd=tmp_path / "rfcs")
    assert (status, (tmp_path / "rfcs/ran").exists()) == (0, False)
    assert "add --config rfckit.toml" in errors
    run_cli("html", ".", "../out", "--config", "rfckit.toml", cwd=tmp_path / "rfcs")
    assert (tmp_path / "rfcs/ran").exists()


def test_a_checkouts_own_settings_run_no_code_unless_a_flag_asks(publish, tmp_path):
    site = publish({"rfckit.toml": "[site]\nautodoc = true", "rfcs/impl.py": RUNS, "rfcs/rfc.md": WITH_REFERENCE})
    assert (site.status, (tmp_path / "rfcs/ran").exists()) == (0, False)
    assert "add --config rfckit.toml" in site.errors
    site = publish({"conf.py": 'extensions = ["rfckit.site"]'}, "--sphinx-conf", "conf.py")
    assert (site.folder / "rfcs/rfc-reference.html").exists()


@pytest.mark.parametrize(("settings", "imported"), [("rfckit.toml", True), ("other/rfckit.toml", False)])
def test_autodoc_imports_only_under_the_settings_that_turn_it_on(publish, tmp_path, settings, imported):
    files = {settings: "[site]\nautodoc = true", "rfcs/impl.py": RUNS, "rfcs/rfc.md": WITH_REFERENCE}
    site = publish(files, "--config", settings)
    assert site.status == 0
    assert (tmp_path / "rfcs/ran").exists() == (site.folder / "rfc-reference.html").exists() == imported


@pytest.mark.parametrize("output", ["rfcs", ".", "rfcs/area", "alias", "rfcs/area/rfc.md"])
def test_an_output_that_could_overwrite_the_sources_is_refused(publish, tmp_path, output):
    (tmp_path / "alias").symlink_to("rfcs")
    site = publish({"rfcs/area/rfc.md": "# A"}, output=output)
    assert site.status == 2
    assert site.errors.startswith(f"rfckit: {output}: ")
    assert [names for _, _, names in os.walk(tmp_path) if names] == [["rfc.md"]]


def test_a_new_folder_inside_source_may_hold_the_site(publish):
    publish("# A", output="rfcs/site")
    site = publish("# B", output="rfcs/site")
    assert (site.status, site.errors, list(site.entries()), site.page().h1.text) == (0, "", ["rfc.md"], "B")
