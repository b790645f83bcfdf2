"""What a release offered, every later release offers. released.txt only ever gains lines."""

import runpy
from pathlib import Path

import pytest

from rfckit.findings import Problem, Text
from rfckit.rules.registry import rule

HERE = Path(__file__).parent


def test_every_released_command_flag_setting_rule_and_name_is_still_there():
    released = set((HERE / "released.txt").read_text("utf-8").splitlines())
    assert sorted(released - runpy.run_path(HERE / "interface.py")["facts"]()) == []


@pytest.mark.parametrize(("name", "kinds"), [("a.md", {}), ("a.rst", {"kinds": ("rest",)})])
def test_a_rule_written_for_the_first_release_still_runs(name, kinds, tmp_path, catalogue):
    from rfckit.documents.source import Source
    from rfckit.documents.tree import DiskTree
    from rfckit.linting.linter import Linter
    from rfckit.project import load_project

    @rule("warning", **kinds)
    def markup_first_block(context):
        """Reports the first block."""
        assert context.tree.exists(context.project.root)
        assert context.catalogue.index.package == "paddle"
        assert not context.proposal.names
        yield Problem(context.document.blocks[0].span, Text("first", "第一"), "found", "suggestion", None, None)

    linter = Linter(load_project(start=tmp_path), catalogue, DiskTree())
    (finding,) = linter.check(linter.read(Source(tmp_path / name, "Words.\n")), [markup_first_block])
    assert (finding.rule, finding.severity, finding.suggestion) == ("markup-first-block", "warning", "suggestion")
