"""Each command that saves refuses any file that it did not write, before it runs anything, and leaves it as it was."""

import json
import os
import random

import pytest

RFC = """# shop.two

```python
>>> open({marker!r}, "w").close()
```

<!-- rfckit: bench -->
```toml
[implementations]
reference = {{ framework = "numpy", call = "x" }}

[[cases]]
name = "one"
inputs = {{ x = {{ shape = [2] }} }}
```
"""
COMMANDS = {
    "rfckit-doctest": ["doctest", "rfc.md", "--save"],
    "rfckit-bench": ["bench", "rfc.md", "--save"],
    None: ["index"],
}


def foreign_files(rng, kind):
    """Contents that come close to a report without being one of `kind`."""
    others = [each for each in (*COMMANDS, "rfckit-verify", f"{kind}2") if each and each != kind]
    yield f"# Notes on {kind}\n".encode()
    yield f'The field is\n{{"kind": "{kind}", "format": 1}}\n'.encode()
    yield rng.randbytes(rng.randint(1, 200))
    yield json.dumps({"kind": rng.choice(others), "format": 1, "results": []}).encode()
    yield json.dumps({"name": kind, "format": rng.randint(0, 2), "package": "shop"}).encode()
    yield json.dumps([{"kind": kind, "format": 1}]).encode()
    yield "参数说明".encode(rng.choice(["gbk", "utf-16"]))


@pytest.mark.parametrize("kind", COMMANDS, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_a_file_in_the_way_stays(tmp_path, run_cli, kind, seed):
    rng, marker = random.Random(seed), tmp_path / "ran"
    (tmp_path / "rfckit.toml").write_text('package = "json"\n')
    (tmp_path / "rfc.md").write_text(RFC.format(marker=str(marker)))
    for number, content in enumerate(foreign_files(rng, kind)):
        (file := tmp_path / f"mine{number}{rng.choice(['.md', '.json', '.py', ''])}").write_bytes(content)
        if linked := rng.random() < 0.3:
            (tmp_path / f"link{number}.json").symlink_to(file)
        status, _, err = run_cli(*COMMANDS[kind], f"link{number}.json" if linked else file.name)
        assert (status, file.read_bytes(), marker.exists()) == (2, content, False)
        assert "left as it is" in err


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a file away")
def test_a_fix_by_root_keeps_the_owner(tmp_path, run_cli):
    (file := tmp_path / "a.md").write_text("##Title\n\nWords.\n")
    os.chown(file, 1234, 4321)
    run_cli("lint", "--fix")
    assert (file.read_text(), file.stat().st_uid, file.stat().st_gid) == ("## Title\n\nWords.\n", 1234, 4321)
