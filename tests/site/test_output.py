"""We replace only what we wrote, and an incremental site equals a cold one."""

import errno
import json
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rfckit import parallel
from rfckit.site import page_reader, reading

NAMES = ("nanmean", "take", "area/nansum", "area/wave")


def contents(folder):
    """Each file's bytes, and None for each folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")
    }


def differing(one, other):
    return sorted(name for name in one.keys() | other.keys() if one.get(name, "absent") != other.get(name, "absent"))


def some_rfc(chance, name):
    api, other = name.rpartition("/")[2], chance.choice(NAMES)
    top = "../" * name.count("/")
    return (
        f"# {api} {chance.randrange(10)}\n\n| API名称 | paddle.{api} |\n|-|-|\n| 提交作者 | {chance.choice('ab')} |\n\n"
        f"`paddle.{api}(x, {chance.choice(['axis', 'axsi', 'dim'])}=None)` `paddle.{other.rpartition('/')[2]}`.\n\n"
        f"[other]({top}{other}.md) ![picture]({top}picture.png) [code]({top}code.py)\n"
    )


def change_sources(chance, rfcs):
    name = chance.choice([*(f"{name}.md" for name in NAMES[1:]), "picture.png", "code.py", "take.markdown"])
    file = rfcs / name
    if file.exists() and chance.random() < 0.4:
        file.unlink()
        return
    before = file.stat() if file.exists() else None
    file.parent.mkdir(exist_ok=True)
    text = some_rfc(chance, name.rpartition(".")[0]) if ".m" in name else f"a = {chance.randrange(10)}"
    file.write_text(text, "utf-8")
    if before:  # as `cp -p` and `rsync -t` may leave it
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def damage(chance, folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    favourites = [path for path in files if path.suffix in (".html", ".pickle") or path.name.startswith(".")]
    for file in (chance.choice(each) for each in (files, favourites) if each):
        match chance.randrange(4) if file.exists() else None:
            case 0:
                file.unlink()
            case 1:
                file.write_bytes(b"")
            case 2:
                before = file.stat()
                file.write_bytes(b"x" * before.st_size)
                os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
            case 3:
                remove_all(folder.glob("[!.]*") if file.parent == folder else [file.parent])


def remove_all(paths):
    for path in list(paths):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture(autouse=True)
def sites_cache(tmp_path, monkeypatch, cache_folder):
    """A cache of this test's own, with the shared index in it. Rescued files stay in the test's folder too."""
    shutil.copytree(cache_folder, tmp_path / "cache", ignore=shutil.ignore_patterns("sites", "sim*"))
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / "cache" / "sites"


@pytest.fixture(scope="session", autouse=True)
def indexed(catalogue):
    """The index is in the shared cache before any test copies that."""


@pytest.mark.parametrize("seed", range(int(os.environ.get("SITE_SEEDS", 3))))
def test_an_incremental_site_equals_a_cold_one(publish, tmp_path, sites_cache, seed):
    chance = random.Random(seed)
    publish({f"rfcs/{name}.md": some_rfc(chance, name) for name in NAMES} | {"rfcs/picture.png": "a = 0"})
    for step in range(3):
        for _ in range(2):
            change_sources(chance, tmp_path / "rfcs")
        damage(chance, tmp_path / "out")
        if chance.random() < 0.25:
            damage(chance, sites_cache)
        site, cold = publish({}), publish({}, output=f"cold{step}")
        assert (site.status, cold.status) == (0, 0), site.errors
        assert differing(contents(site.folder), contents(cold.folder)) == []


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_other_processes_make_the_same_site_and_what_they_record_holds(publish, tmp_path, monkeypatch, method):
    chance = random.Random(0)
    files = {f"rfcs/{name}.md": some_rfc(chance, name) for name in NAMES}
    files |= {"rfcs/picture.png": "a = 0", "rfcs/bad.md": b"\xff\0", "rfcs/r.rst": "R\n=\n\n.. image:: picture.png\n"}
    alone = publish(files, "--jobs=1", output="alone")
    monkeypatch.setattr(parallel, "START_METHOD", method)
    with monkeypatch.context() as patch:
        patch.setattr(reading, "PAGES_FOR_A_PROCESS", 1)
        here, read_page = [], page_reader.read_page
        patch.setattr(page_reader, "read_page", lambda *given: here.append(given) or read_page(*given))
        shared = publish({}, "--jobs=2")
    assert (shared.status, shared.errors, here) == (2, alone.errors, [])
    assert differing(contents(shared.folder), contents(alone.folder)) == []
    (tmp_path / "rfcs/picture.png").unlink()
    assert differing(contents(publish({}).folder), contents(publish({}, output="cold").folder)) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_file_that_we_did_not_write_stays_and_is_named_if_it_is_in_the_way(publish, tmp_path, seed):
    chance = random.Random(seed)
    wanted = contents(
        publish({"rfcs/a.md": "# A", "rfcs/new/b.md": "# B ![c](c.png)", "rfcs/new/c.png": "c"}, output="cold").folder
    )
    if seed % 2:  # into an earlier site
        (tmp_path / "rfcs/new").rename(tmp_path / "later")
        publish({})
        (tmp_path / "later").rename(tmp_path / "rfcs/new")
    output = tmp_path / "out"
    free = sorted(name for name in wanted if not (output / name).exists() and name != ".rfckit-site.json")
    name = chance.choice(free)
    mine = output / name / "mine" if wanted[name] is not None and chance.random() < 0.3 else output / name
    for file in (mine, output / "CNAME"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    before = contents(output)
    refused = publish({})
    assert (refused.status, contents(output)) == (2, before)
    assert f"{mine.relative_to(tmp_path).as_posix()}: is in the way" in refused.errors
    mine.unlink()
    assert publish({}).status == 0
    assert differing(contents(output), wanted) == ["CNAME"]


def test_a_link_in_the_way_is_not_written_through(publish, tmp_path):
    publish({"mine.html": "mine", "rfcs/rfc.md": "# A"})
    (tmp_path / "out/rfc.html").unlink()
    (tmp_path / "out/rfc.html").symlink_to("../mine.html")
    assert "out/rfc.html: is in the way" in publish({}).errors
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_what_was_written_into_one_of_our_files_is_kept_aside(publish, tmp_path):
    publish("# A")
    site = publish({"out/index.html": "mine"})
    assert (site.status, site.page("index").h1.text) == (0, "paddle RFCs")
    assert Path(site.errors.rpartition("kept in ")[2].strip(), "index.html").read_text() == "mine"


def test_a_file_made_after_the_site_was_emptied_is_the_users(publish, tmp_path):
    publish("# A")
    remove_all((tmp_path / "out").glob("[!.]*"))
    assert "out/index.html: is in the way" in publish({"out/index.html": "mine"}).errors
    assert (tmp_path / "out/index.html").read_text() == "mine"


def test_a_page_follows_a_package_that_changes_under_one_version(publish, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    files = {"rfckit.toml": 'package = "tiny"', "rfcs/rfc.md": "# tiny.wave\n\n## Design\n\n`tiny.wave(x, y)`"}
    for parameters, status in (("x, y", "shipped"), ("x, y, z", "shipped with differences")):
        site = publish(files | {"tiny/__init__.py": f"__all__ = ['wave']\ndef wave({parameters}): ..."})
        assert site.entries()["rfc.md"]["status"] == status
        files = {}


def test_a_manifest_cannot_name_a_file_outside_the_site(publish, tmp_path):
    publish({"rfcs/rfc.md": "# A", "mine": "mine"})
    (tmp_path / "out/above").symlink_to("..")
    names = ["../mine", str(tmp_path / "mine"), "above/mine", "a\0"]
    site = publish({"out/.rfckit-site.json": json.dumps({"format": 1, "files": names})})
    assert (site.status, (tmp_path / "mine").read_text()) == (0, "mine")


def test_a_site_whose_manifest_lists_only_its_documents_is_taken_over(publish, tmp_path, sites_cache):
    """`sphinx-build` leaves such a manifest."""
    publish({"rfcs/rfc.md": "# A", "rfcs/old.md": "# Old", "out/about.html": "mine", "out/_search/mine": "mine"})
    remove_all([sites_cache, tmp_path / "rfcs/old.md"])
    manifest = json.dumps({"format": 1, "files": ["index.html", "old.html", "rfc.html"]})
    older = {"out/.rfckit-site.json": manifest, "out/_static/rfckit.js": "older"}
    assert "out/about.html: is in the way" in publish(older | {"rfcs/about.md": "# About"}).errors
    (tmp_path / "rfcs/about.md").unlink()
    site = publish("# B")
    assert (site.status, site.errors) == (0, "")
    assert differing(contents(site.folder), contents(publish({}, output="cold").folder)) == [
        "_search/mine",
        "about.html",
    ]
    site = publish({"out/.rfckit-site.json": manifest, "out/index.html": "mine"})
    assert Path(site.errors.rpartition("kept in ")[2].strip(), "index.html").read_text() == "mine"


def test_builds_into_one_folder_take_turns(publish, tmp_path):
    cold = contents(publish({f"rfcs/{name}.md": f"# {name}" for name in NAMES}, output="cold").folder)
    command = [sys.executable, "-m", "rfckit", "html", "rfcs", "out"]
    builds = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    assert differing(contents(tmp_path / "out"), cold) == []


@pytest.mark.parametrize("suffix", [".html", ".doctree"])
def test_a_full_cache_costs_only_time(publish, sites_cache, monkeypatch, suffix):
    """Sphinx raises where it cannot write a doctree, but only warns where it cannot write a page."""
    cold = contents(publish("# A", output="cold").folder)

    def failing(real):
        def write(file, mode="r", *arguments, **options):
            if "w" in mode and str(file).startswith(str(sites_cache)) and str(file).endswith(f"rfc{suffix}"):
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(file, mode, *arguments, **options)

        return write

    monkeypatch.setattr("builtins.open", failing(open))
    monkeypatch.setattr(Path, "open", failing(Path.open))
    site = publish({}, "--strict")
    assert (site.status, differing(contents(site.folder), cold)) == (0, [])
    assert "(No space left on device), so every page is built" in site.errors


def test_an_unreadable_folder_costs_only_that_folder(publish, monkeypatch):
    def scandir(path=".", real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    site = publish({"rfcs/rfc.md": "# A", "rfcs/locked/b.md": "# B"})
    assert (site.status, list(site.entries())) == (2, ["rfc.md"])
    assert "rfcs/locked: Permission denied" in site.errors


def test_a_manual_follows_its_sources_too(publish, tmp_path):
    files = {
        "conf.py": 'extensions = ["rfckit.site"]\nrfckit_source = "rfcs"\nexclude_patterns = ["cache", "cold"]',
        "index.md": "# Manual\n\n```{toctree}\n:glob:\nmanual/*\n```",
        "manual/a.md": "# A\n\n[](../rfcs/rfc.md) ![](a.png)",
        "manual/a.png": "a",
        "manual/b.md": "# B",
        "rfcs/rfc.md": "# Before",
    }
    publish(files, "--sphinx-conf", "conf.py")
    (tmp_path / "manual/b.md").unlink()
    (tmp_path / "manual/a.md").write_text("# Older\n\n[](../rfcs/rfc.md)")
    os.utime(tmp_path / "manual/a.md", (1, 1))
    site = publish("# After", "--sphinx-conf", "conf.py", "--strict")
    cold = publish({}, "--sphinx-conf", "conf.py", output="cold")
    assert (site.status, differing(contents(site.folder), contents(cold.folder))) == (0, [])
