import json

import pytest

HEADING, LINK, DTYPE = "markup-heading-broken", "markup-link-dead", "code-dtype-misspelt"


@pytest.fixture
def lint(run_cli, tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("a.md", "old/a.md"):
        (tmp_path / name).write_text("##Title\n\n[a](gone) unit8\n")

    def run(settings, *arguments):
        (tmp_path / "rfckit.toml").write_text(settings)
        status, out, err = run_cli("lint", "--format", "json", *arguments)
        return status, {each["rule"]: each["severity"] for each in json.loads(out)["findings"]} if out else err

    return run


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("", [], {HEADING, LINK, DTYPE}),
        ('select = ["markup"]', [], {HEADING, LINK}),
        ('ignore = ["markup-"]', [], {DTYPE}),
        (f'select = ["markup"]\nignore = ["{LINK}"]', [], {HEADING}),
        (f'select = ["{LINK}"]\nignore = ["markup"]', [], {LINK}),
        (f'select = ["{LINK}"]\nignore = ["{LINK}"]', [], set()),
        ('ignore = ["code"]', ["--select", f"code,{LINK}"], {DTYPE, LINK}),
        ('ignore = ["code"]', ["--ignore", LINK], {HEADING}),
    ],
)
def test_select_and_ignore(lint, settings, flags, expected):
    assert set(lint(f"[lint]\n{settings}", "a.md", *flags)[1]) == expected


def test_severity_and_paths(lint):
    settings = f"""
        lint.severity = {{ "{LINK}" = "error", markup = "hint" }}
        [[lint.overrides]]
        paths = ["old"]
        ignore = ["code"]
        severity = {{ markup = "hint" }}
    """
    assert lint(settings, "a.md") == (1, {HEADING: "hint", LINK: "error", DTYPE: "warning"})
    assert lint(settings, "old/a.md") == (0, {HEADING: "hint", LINK: "hint"})


@pytest.mark.parametrize(
    ("settings", "flags", "message"),
    [
        ('lint.ignore = ["markpu"]', [], "rfckit.toml: unknown rule `markpu`; did you mean `markup`?"),
        ('lint.severity = { markup-link-ded = "hint" }', [], f"did you mean `{LINK}`?"),
        ('lint.overrides = [{ paths = ["x"], select = ["zzz"] }]', [], "`rfckit rules` lists them"),
        ('lint.severity = { markup = "fatal" }', [], "fatal"),
        ("", ["--select", "tempalte"], "--select: unknown rule `tempalte`; did you mean `template`?"),
    ],
)
def test_a_wrong_name_is_an_error(lint, settings, flags, message):
    status, error = lint(settings, *flags)
    assert status == 2
    assert message in error
