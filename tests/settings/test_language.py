import pytest

from rfckit.cli.main import COMMANDS, _parse, build_parser
from rfckit.project import load_project


def options_of(command):
    (subcommands,) = (action for action in build_parser(command)._actions if isinstance(action.choices, dict))
    return subcommands.choices[command]._actions


def test_the_setting_is_the_default_of_every_command_and_the_flag_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rfckit.toml").write_text('language = "zh"\n')
    commands = [name for name in COMMANDS if any(action.dest == "lang" for action in options_of(name))]
    assert {"lint", "check", "new", "server"} <= set(commands)
    for command in commands:
        required = [[*action.option_strings[:1], "x"] for action in options_of(command) if action.required]
        arguments = [command, *(word for words in required for word in words)]
        assert (_parse(arguments).lang, _parse([*arguments, "--lang", "en"]).lang) == ("zh", "en")


@pytest.mark.parametrize(("site", "expected"), [("", "zh"), ('[site]\nlanguage = "en"', "en")])
def test_the_site_follows_it_unless_it_has_its_own(site, expected, tmp_path):
    (tmp_path / "rfckit.toml").write_text(f'language = "zh"\n{site}\n')
    assert load_project(start=tmp_path).settings.site.language == expected
