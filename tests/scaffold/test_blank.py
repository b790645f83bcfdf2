import pytest

from rfckit.profiles import load_profile
from rfckit.scaffold.blank import blank_template


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["api", "design", "performance"])
def test_the_files_in_rfcs_templates_are_the_built_in_templates(request, name, language):
    """After a change to the data, write what `blank_template` gives to each file again."""
    file = request.config.rootpath / "rfcs" / "templates" / f"{name}_template_{language}.md"
    assert file.read_text("utf-8") == blank_template(name, language, load_profile("paddle"))
