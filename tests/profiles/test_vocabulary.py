import pickle
import re

import pytest

from rfckit.errors import RfckitError
from rfckit.profiles import load_profile
from rfckit.profiles.vocabulary import Vocabulary, entry_names
from rfckit.project import load_project


def profile_with(tmp_path, settings):
    (tmp_path / "rfckit.toml").write_text(f"[profile.vocabulary]\n{settings}\n", "utf-8")
    return load_project(start=tmp_path).profile


def test_an_entry_matches_each_of_its_languages():
    marker = load_profile("paddle").vocabulary.regex(r"\((?P<word><template.optional>)\)", re.IGNORECASE)
    assert [match["word"] for match in marker.finditer("(可选) (Optional) (needed)")] == ["可选", "Optional"]


@pytest.mark.parametrize("name", entry_names())
def test_every_entry_is_a_valid_pattern(name):
    assert Vocabulary().regex(f"<{name}>").pattern != "(?:)"


def test_a_projects_words_are_added_as_literal_text(tmp_path):
    vocabulary = profile_with(tmp_path, 'template.optional = ["Si besoin", "a.(b"]').vocabulary
    matches = vocabulary.regex("<template.optional>").fullmatch
    assert all(map(matches, ["可选", "optional", "Si besoin", "sibesoin", "a.(b"]))
    assert not matches("ax(b")
    assert vocabulary.words("template.optional") == ("可选", "optional", "Si besoin", "a.(b")
    assert vocabulary.words("template.optional", "zh") == ("可选",)
    assert not load_profile("paddle").vocabulary.regex("<template.optional>").fullmatch("Si besoin")


@pytest.mark.parametrize("name", ["template.optinal", "templat.optional"])
def test_an_unknown_entry_is_an_error_with_a_suggestion(tmp_path, name):
    with pytest.raises(RfckitError, match=rf"`profile.vocabulary.{name}`; did you mean `template.optional`"):
        profile_with(tmp_path, f'{name} = ["x"]')


@pytest.mark.parametrize("value", ['[" "]', '"word"', "[1]"])
def test_what_is_no_list_of_words_is_an_error(tmp_path, value):
    with pytest.raises(RfckitError, match=r"rfckit\.toml: .*vocabulary"):
        profile_with(tmp_path, f"template.optional = {value}")


def test_a_profile_reaches_another_process_with_its_words(tmp_path):
    profile = profile_with(tmp_path, 'template.optional = ["facultatif"]')
    assert "facultatif" in profile.vocabulary.words("template.optional")
    copy = pickle.loads(pickle.dumps(profile))
    assert copy == profile
    assert "facultatif" in copy.vocabulary.words("template.optional")
