import pytest

from rfckit.errors import RfckitError

GOOGLE = '''\
def spread(x, axis=-1, *rest, **options):
    r"""最大值减最小值。

    Args:
        x (Tensor): The values, as in :math:`\\alpha`.
            axis and x are read together.
        axis (int, optional): Where to reduce. Default: -1.
        *rest: More values.

    Returns:
        width (Tensor): The result.
    """
'''
NUMPY = '''\
def spread(x, axis=-1):
    """The width.

    Parameters
    ----------
    x : array
        The values.
    axis : int
        Where to reduce.

    Returns
    -------
    width : array
    """
'''
SPHINX = '''\
async def spread(x, axis=-1):
    """The width.

    :param x: The values.
    :param int axis: Where to reduce.
    """
'''
CLASS = '''\
class Spread:
    """The width.
    Parameters:

        x(Tensor) : The values.
        axis(int) : Where to reduce.
        Default: -1.
    Shape:
        input: Any.
    """

    @overload
    def __init__(self): ...

    def __init__(self, x, axis=-1): ...
'''


@pytest.fixture
def check(lint_text):
    def check(text, name="spread.py"):
        findings = lint_text(text, name)
        assert all(each.source[each.span] == each.found for each in findings)
        return [(each.rule, each.found, each.suggestion) for each in findings]

    return check


@pytest.mark.parametrize("code", [GOOGLE, NUMPY, SPHINX, CLASS], ids=["google", "numpy", "sphinx", "class"])
def test_each_style_is_held_to_its_signature_however_it_is_saved(check, code):
    assert check(code) == []
    renamed, expected = code.replace("axis=", "axes="), [("param-not-in-signature", "axis", "axes")]
    assert check(renamed) == expected
    assert check("\ufeff" + renamed.replace("\n", "\r\n").replace("    ", "\t").rstrip(), "宽度.PY") == expected
    assert (
        check(renamed.replace("(Tensor): ", "（Tensor）：").replace("(int, optional): ", "（int，可选）：")) == expected
    )


def test_defaults_and_omissions_are_found(check):
    assert check(GOOGLE.replace("Default: -1", "Default: 0")) == [("param-list-default", "0", "-1")]
    assert check(GOOGLE.replace("axis=-1", "axis=-1, keepdim=False")) == [("param-undocumented", "keepdim", None)]


def test_an_item_that_griffe_cannot_read_is_not_called_undocumented(check):
    assert (
        check(GOOGLE.replace("(int, optional): Where to reduce. Default: -1.", "(int,\n            optional): Where."))
        == []
    )


def test_an_alias_that_a_decorator_names_may_be_listed(check):
    code = CLASS.replace("        axis(int)", "        input: Stands for x.\n        axis(int)")
    assert check(code) == [("param-not-in-signature", "input", None)]
    assert check(code.replace("    def __init__(self, x", '    @alias(x=["input"])\n    def __init__(self, x')) == []


def test_a_class_that_inherits_its_constructor_is_left_alone(check):
    assert check(CLASS.partition("    @overload")[0]) == []


def test_a_file_that_is_not_python_is_an_error(lint_text):
    with pytest.raises(RfckitError, match=r"spread.py:2: not valid Python"):
        lint_text("x = 1\ndef (:\n", "spread.py")


def test_a_module_is_linted_without_being_run(run_cli, tmp_path, monkeypatch):
    (tmp_path / "widths.py").write_text(GOOGLE.replace("axis=", "axes=") + "raise SystemExit(9)\n", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    status, out, _ = run_cli("lint", "--module", "widths")
    assert status == 1
    assert "widths.py:7:9" in out


@pytest.mark.parametrize(
    ("params", "items"),
    [
        ("n=LIMIT", "Args:\n        n (int): How many. Defaults to 10."),
        ("n=-1", "Parameters\n    ----------\n    n : int\n        Which, default is the\n        last one."),
        ("n=' '", "Args:\n        n (str): The filling (default is space)."),
        ("n, m", ":param n,m: The offsets."),
        ("n, m", "Args:\n        n: One.\n\n    Keyword Args:\n        m: Two."),
        ("n, m", "Parameters\n    ----------\n    n : int\n    %(more)s"),
        ("n, *rest", "Args:\n        n: One.\n        first: The first of the rest."),
        ("n", "Args:\n        n: One.\n        old: It was removed in 2.0."),
        ("n, m", "Parameters\n    ----------\n    n, m\n        Both."),
        ("n, lu_and_piv", "Parameters\n    ----------\n    n : int\n    (lu, piv)\n        The factors."),
        ("lower=True", "Args:\n        lower (bool): Which half. (Default: lower)"),
        (
            "n, m, k",
            "Parameters\n    ----------\n    n : int\n    k : int\n\n    Other Parameters\n    ---\n    m : int",
        ),
        ("n, m", "Args:\n        n: One.\n\n    The remaining parameters are the same as for `g`."),
        ("f", "Args:\n        low: One.\n        high: Two.\n        step: Three."),
    ],
)
def test_ordinary_docstrings_raise_no_alarm(check, params, items):
    assert check(f'def f({params}):\n    """Do it.\n\n    {items}\n    """\n') == []


@pytest.mark.parametrize(("decorator", "found"), [("cache", ["axis"]), ("fill_doc", []), ("util.with_axis(1)", [])])
def test_a_decorator_that_is_named_after_the_docstring_or_a_parameter_may_add_items(check, decorator, found):
    code = f'@{decorator}\ndef f(x, axis):\n    """Do it.\n\n    Args:\n        x: One.\n    """\n'
    assert [name for _, name, _ in check(code)] == found


@pytest.mark.parametrize(
    ("method", "found"),
    [("__call__(self, size)", []), ("__new__(cls, *args, **kwargs)", []), ("_draw(self, size)", ["size"])],
)
def test_a_class_may_describe_more_than_its_init(check, method, found):
    code = CLASS.replace("Spread", "spread_gen").replace("        axis(int)", "        size: Many.\n        axis(int)")
    assert [name for _, name, _ in check(f"{code}\n    def {method}: ...\n")] == found


def test_each_section_is_still_held_to_the_signature(check):
    code = NUMPY.replace("    axis : int", "\n    Other Parameters\n    ----------------\n    dim : int")
    assert ("param-not-in-signature", "dim", "axis") in check(code)
