from rfckit.documents.markdown import read_markdown
from rfckit.documents.model import Code, Heading
from rfckit.documents.source import Source
from rfckit.linting.manual import fixtures, rule_page, rule_summary
from rfckit.rules.registry import all_rules


def test_each_rule_has_a_page_that_shows_each_example_whole(tmp_path):
    pages = map(rule_page, all_rules().values())
    blocks = [block for page in pages for block in read_markdown(Source(tmp_path / "page.md", page)).blocks]
    sections = [block.inline.text.text for block in blocks if isinstance(block, Heading) and block.level == 1]
    assert sections == list(all_rules())
    shown = {block.body.text + "\n" for block in blocks if isinstance(block, Code)}
    assert shown >= {fixture.text for rule in all_rules().values() for fixture in fixtures(rule)}


def test_each_rule_has_its_words_in_chinese():
    """A new rule needs a line in linting/manual_zh.toml."""
    assert [name for name, rule in all_rules().items() if rule_summary(rule, "zh") == rule.summary] == []
