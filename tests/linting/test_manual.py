from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Code, Heading
from rfckit.documents.source import Source
from rfckit.linting.manual import family_pages, fixtures
from rfckit.rules.registry import all_rules


def test_the_pages_have_a_section_for_each_rule_and_show_each_example_whole(tmp_path):
    pages = family_pages().values()
    blocks = [block for page in pages for block in read_markdown(Source(tmp_path / "page.md", page)).blocks]
    sections = [block.inline.text.text for block in blocks if isinstance(block, Heading) and block.level == 2]
    assert sections == list(all_rules())
    shown = {block.body.text + "\n" for block in blocks if isinstance(block, Code)}
    assert shown >= {fixture.text for rule in all_rules().values() for fixture in fixtures(rule)}
