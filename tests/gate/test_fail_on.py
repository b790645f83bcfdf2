import pytest

SEVERITY = '[lint]\nseverity = {{ markup-link-dead = "{}" }}\n'


@pytest.mark.parametrize("command", [["lint"], ["lint", "--diff"], ["check", "--base", "main"]], ids=" ".join)
@pytest.mark.parametrize(
    ("severity", "setting", "flag", "status"),
    [
        ("warning", None, None, 1),
        ("warning", None, "error", 0),
        ("warning", "error", None, 0),
        ("warning", "error", "warning", 1),
        ("error", "error", None, 1),
        ("hint", None, "warning", 0),
    ],
)
def test_the_flag_comes_before_the_setting(repo, run_cli, command, severity, setting, flag, status):
    repo.start({"rfckit.toml": SEVERITY.format(severity) + (f'fail-on = "{setting}"\n' if setting else "")})
    repo.write({"a.md": "[Dead](lost.md)\n"})
    given, out, _ = run_cli(*command, *(["--fail-on", flag] if flag else []), cwd=repo.root)
    assert given == status
    assert "--diff" in command or "lost.md" in out
