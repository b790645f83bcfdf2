"""A slip that stands only in the reference implementation breaks every call by keyword."""

import pytest

RFC = """# paddle.spread

| API name | paddle.spread |
|-|-|
| Reference | spread.py |

## Design

`paddle.spread(x, axis=None, keepdim=False, name=None)`
"""
CODE = "def spread(x, axis=None, keepdim=False, name=None): ...\n"


@pytest.mark.parametrize(("right", "slip"), [("axis", "axsi"), ("keepdim", "keepdmi"), ("keepdim", "kepdim")])
def test_it_is_reported_and_never_copied_into_the_rfc(run_cli, tmp_path, right, slip):
    (tmp_path / "a.md").write_text(RFC)
    (tmp_path / "spread.py").write_text(CODE)
    assert run_cli("lint", "--select", "param")[0] == 0
    (tmp_path / "spread.py").write_text(CODE.replace(right, slip))
    status, out, _ = run_cli("lint", "--select", "param", "--fix", "--unsafe-fixes")
    assert (status, (tmp_path / "a.md").read_text()) == (1, RFC)
    assert f"[param-mismatch] `{right}` is `{slip}` in the reference implementation" in out
