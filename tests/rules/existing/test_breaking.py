import inspect
import itertools
import random

import pytest

CHANGE = "为已有的 `paddle.linspace` 新增参数 `endpoint`，完全向后兼容。"
INSERTED = "start, stop, num, endpoint=True, dtype=None, name=None, *, out=None, device=None, requires_grad=False"


@pytest.fixture
def breaks(lint_text):
    def lint(goal, params=INSERTED, api="paddle.linspace", name="rfc.md"):
        text = f"# {api}\n\n## 功能目标\n\n{goal}\n\n## 设计思路与实现方案\n\n`{api}({params})`\n"
        return [finding.found for finding in lint_text(text, name) if finding.rule == "api-breaking-change"]

    return lint


@pytest.mark.parametrize(
    "goal",
    [
        CHANGE,
        "增强 paddle.linspace，不会造成不兼容。",
        "We propose a new keyword for `linspace`. This is not a breaking change.",
        "Extend `paddle.linspace`.\n\n### Breaking changes\n\nNone.",
        "Extend `paddle.linspace`. This is not a\nbreaking change.",
        "Extend `paddle.linspace`.\n\n- **Breaking changes:** none",
        "Extend `paddle.linspace`. It raises if the shapes are incompatible.",
        f"{CHANGE}\n\n两个输入的形状不兼容时报错。",
        f"{CHANGE}\n\n不兼容改动：无",
    ],
)
def test_an_inserted_parameter_breaks_callers(breaks, goal):
    assert breaks(goal) == ["endpoint"]


@pytest.mark.parametrize(
    "admission", ["这是一个不兼容升级。", "This is a breaking change.", "It is not backward compatible."]
)
def test_an_rfc_may_say_that_it_breaks_callers(breaks, admission):
    assert breaks(f"{CHANGE}\n\n{admission}") == []


def test_a_new_api_that_has_since_shipped_is_no_change(breaks):
    assert breaks("为飞桨新增 API `paddle.linspace`，支持参数 `endpoint`。") == []
    assert breaks("新增 `paddle.linspace`。", name="20200101_linspace.md") == []
    assert breaks("新增 `paddle.linspace`。", name="20990101_linspace.md") == ["endpoint"]


def test_an_old_rfc_answers_only_for_what_it_would_add(breaks):
    assert breaks(CHANGE, "start, stop, num, endpoint=True, dtype=None", name="20200101_a.md") == ["endpoint"]
    assert breaks(CHANGE, "start, stop, endpoint=True, dtype=None", name="20200101_a.md") == []
    assert breaks(CHANGE, "start, stop, num, dtype='int64', name=None", name="20200101_a.md") == []


def test_it_reports_exactly_when_python_binds_some_old_call_differently(breaks):
    old = ["x", "offset=0", "axis1=0", "axis2=1"]
    names = [each.partition("=")[0] for each in old]

    def meanings(params):
        signature = inspect.signature(eval(f"lambda {', '.join(params)}: None"))
        for by_position, passed in itertools.product(range(5), range(1, 5)):
            try:
                bound = signature.bind(*names[:by_position], **{name: name for name in names[by_position:passed]})
                bound.apply_defaults()
                yield {name: bound.arguments.get(name) for name in names}
            except TypeError:
                yield None

    chance, verdicts = random.Random(0), set()
    for _ in range(60):
        at = chance.randrange(1, 4)
        before, after = old[:at], old[at + 1 :]
        edits = [[], ["other=0"], [f"{names[at]}=7"], ["*", old[at]], ["fill=None", old[at]], [old[at], "fill=None"]]
        others = [[*before, *after, old[at]], [*old, "*", "fill=None"]]
        new = chance.choice([*([*before, *edit, *after] for edit in edits), *others])
        expected = list(meanings(old)) != list(meanings(new))
        verdicts.add(expected)
        assert bool(breaks("增强 `paddle.trace`。", ", ".join(new), "paddle.trace")) == expected, new
    assert verdicts == {True, False}


def test_a_rename_breaks_nobody_if_the_old_name_stays_as_an_alias(breaks):
    renamed = ("x, dim=None, keepdim=False, name=None", "paddle.nanmean")
    assert breaks("Extend `paddle.nanmean`.", *renamed) == ["dim"]
    assert breaks("Extend `paddle.nanmean`. The old name `axis` stays as an alias.", *renamed) == []
