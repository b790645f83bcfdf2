import pytest

from rfckit.cli.main import COMMANDS, _parse, build_parser, main
from rfckit.project import load_project


def options_of(command):
    (subcommands,) = (action for action in build_parser(command)._actions if isinstance(action.choices, dict))
    return subcommands.choices[command]._actions


def test_the_setting_is_the_default_of_every_command_and_the_flag_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rfckit.toml").write_text('language = "zh"\n')
    for command in COMMANDS:
        required = [[*action.option_strings[:1], "x"] for action in options_of(command) if action.required]
        arguments = [command, *(word for words in required for word in words)]
        assert (_parse(arguments).lang, _parse([*arguments, "--lang", "en"]).lang) == ("zh", "en")


@pytest.mark.parametrize(("site", "expected"), [("", "zh"), ('[site]\nlanguage = "en"', "en")])
def test_the_site_follows_it_unless_it_has_its_own(site, expected, tmp_path):
    (tmp_path / "rfckit.toml").write_text(f'language = "zh"\n{site}\n')
    assert load_project(start=tmp_path).settings.site.language == expected


def test_a_mistake_in_the_settings_is_reported_in_their_language(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rfckit.toml").write_text('language = "zh"\npath = ["rfcs"]\n')
    assert main(["show"]) == 2
    assert "未知的设置 `path`；是否应为 `paths`？" in capsys.readouterr().err
    assert main(["show", "--lang", "en"]) == 2
    assert "unknown setting `path`; did you mean `paths`?" in capsys.readouterr().err


def test_the_editor_chooses_the_language_of_the_server_if_nothing_else_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (_parse(["server"]).lang, _parse(["lint"]).lang) == (None, "en")
