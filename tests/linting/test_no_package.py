def test_with_no_package_nothing_mentions_or_needs_paddle(run_cli, tmp_path):
    (tmp_path / "rfckit.toml").write_text('package = ""\n')
    (tmp_path / "0007-widgets.md").write_text(
        "# Widgets\n\n- Status: Draft\n- Replaces: 3\n\n## Proposed API\n\n`widgets.make(dim=0)` has no `size`.\n\n"
        "```python\nimport os\n\ndef make(dim=0):\n    return os.sep\n```\n"
    )
    status, out, err = run_cli("lint")
    assert status == 1
    assert [line for line in out.splitlines() if "0007-widgets.md:" in line and "metadata-link" not in line] == []
    assert "Checked 1 file." in out + err
    assert "paddle" not in (out + err).lower()
