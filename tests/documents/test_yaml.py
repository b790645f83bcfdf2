from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Source, Span
from rfckit.documents.yaml_model import Mapping, Scalar, YamlFault, walk
from rfckit.documents.yaml_parser import parse_yaml
from rfckit.errors import RfckitError


def parse(text):
    source = Source(Path("config.yaml"), text)
    return parse_yaml(source, excerpt_of(source, Span(0, len(source.text))))


def loaded(node):
    if isinstance(node, Mapping):
        return {name: loaded(pair.value) for name, pair in node.pairs.items()}
    return node.text if isinstance(node, Scalar) else [loaded(item) for item in node.items]


WORDS = st.text("ab中😀 #:-{", min_size=1, max_size=6)
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3))


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(VALUES, st.sampled_from([True, False]))
def test_values_are_those_of_pyyaml_and_spans_hold_them(value, flow):
    text = yaml.safe_dump(value, allow_unicode=True, default_flow_style=flow, width=10_000)
    [root] = parse(text)
    assert loaded(root) == value
    for scalar in (node for _, node in walk(root) if isinstance(node, Scalar)):
        assert text[slice(*scalar.span)] == scalar.text


def test_merged_keys_yield_to_earlier_ones_and_to_the_mappings_own():
    text = "a: &a {x: p, y: p}\nb: &b {y: q, z: q}\nc: {<<: [*a, *b], x: r}\n"
    assert loaded(parse(text)[0]) == yaml.safe_load(text)


def test_a_tag_runs_nothing(tmp_path):
    [root] = parse(f"a: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']\n")
    assert loaded(root) == {"a": [str(tmp_path / "made")]}
    assert not (tmp_path / "made").exists()


def test_a_tab_may_separate_but_not_indent():
    assert loaded(parse("a:\tb\t# note\n\t\nc: d\t\n")[0]) == {"a": "b", "c": "d"}
    assert isinstance(parse("a:\n\tb: c\n"), YamlFault)


@pytest.mark.parametrize("text", ["a: &a [*a]\n", "a: *nowhere\n", "a: \x01\n", "a: [b\n"])
def test_what_is_not_yaml_is_a_fault_within_the_text(text):
    fault = parse(text)
    assert isinstance(fault, YamlFault)
    assert 0 <= fault.span.start < fault.span.end <= len(text)


def test_aliases_count_as_what_they_stand_for():
    wide = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    with pytest.raises(RfckitError, match=r"config.yaml:6: past the limit of 100,000 values"):
        parse(wide)
    deep = "a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: *a{n}}}\n" for n in range(100))
    with pytest.raises(RfckitError, match="past the limit of 40 levels"):
        parse(deep)


def test_deep_nesting_is_refused():
    with pytest.raises(RfckitError, match=r"config.yaml:1: past the limit of 40 levels"):
        parse("[" * 500)
