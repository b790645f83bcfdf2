import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_hover_gives_an_api_s_signature(editor):
    code = "```python\nimport paddle.nn.functional as F\nF.relu(x)\npaddle.cumsum(x, axis=0)\n```\n"
    await editor.write(f"{editor.rfc}\n🙂见paddle.nanmean和Tensor.abs。\n\n{code}")
    assert "paddle.nanmean(x, axis=None, keepdim=False, name=None)" in await editor.hover("paddle.nan|mean")
    assert "paddle.nn.functional.relu(x" in await editor.hover("F.|relu")
    assert "paddle.Tensor.abs(" in await editor.hover("Tensor.ab|s")
    assert "paddle.foo(x, axis=None, name=None)" in await editor.hover("print(paddle.f|oo")
    assert "`axis`: used by" in await editor.hover("cumsum(x, ax|is")
    assert await editor.hover("tf.f|oo") is None
    assert await editor.hover("Tensor|Flow") is None


async def test_hover_gives_a_parameter_s_precedent(editor, catalogue):
    await editor.write(editor.rfc.replace("axis", "dim"))
    text = await editor.hover("- `d|im`")
    assert text.startswith("`dim`: used by ")
    assert "Related APIs say `axis` here." in text
    assert await editor.hover("其 `d|im`") is None


async def test_completion_offers_apis(editor):
    await editor.write(f"{editor.rfc}\n用 `paddle.linalg.\n\n或paddle.nanm\n\n见 example.")
    members = await editor.complete("paddle.linalg.|")
    assert members["svd"].detail.startswith("paddle.linalg.svd(x")
    assert "nanmean" not in members
    top = await editor.complete("或paddle.nanm|")
    assert next(iter(top)) == "foo"
    assert {"nanmean", "nn", "float32"} <= set(top)
    assert "base" not in top
    assert await editor.complete("example.|") == {}


async def test_completion_offers_parameters_by_precedent(editor):
    lines = ["`paddle.bar(", "`paddle.baz(x, axis=[0, 1], k", "`paddle.optimizer.lr.MyDecay(", "`paddle.qux(x=", "（见"]
    await editor.write("\n\n".join([editor.rfc, *lines]))
    assert next(iter(await editor.complete("paddle.bar(|"))) == "x"
    after_axis = list(await editor.complete("[0, 1], k|"))
    assert "keepdim" in after_axis[:3]
    assert not {"x", "axis", "keepdims"} & set(after_axis)
    assert next(iter(await editor.complete("MyDecay(|"))) == "learning_rate"
    assert await editor.complete("qux(x=|") == await editor.complete("（见|") == {}


async def test_completion_offers_the_counterpart_s_parameters_first(editor):
    await editor.write(f"{editor.rfc}\n\n`paddle.narrow_copy(x, ")
    offered = await editor.complete("narrow_copy(x, |")
    assert list(offered)[:3] == ["axis", "start", "length"]
    assert offered["axis"].detail == "torch.narrow_copy: dim"


async def test_completion_in_a_call_offers_that_api_s_keywords(editor):
    await editor.write(f"{editor.rfc}\n```python\n>>> paddle.nanmean(x, keepdim=True, \n>>> paddle.foo(x, a\n```\n")
    assert [each.insert_text for each in (await editor.complete("keepdim=True, |")).values()] == ["axis=", "name="]
    assert list(await editor.complete(">>> paddle.foo(x, a|")) == ["axis", "name"]


@pytest.mark.parametrize(("name", "marked"), [("rfc.md", "🙂 沿 `ax|is`"), ("foo.py", "x, axis=ax|is")])
async def test_rename_changes_the_rfc_and_its_reference_but_no_quotation(editor, name, marked):
    await editor.write(editor.rfc)
    if name == "foo.py":
        await editor.write(editor.reference, name)
    params = types.PrepareRenameParams(editor.document(name), editor.at(marked, name))
    assert editor.text_of(await editor.client.text_document_prepare_rename_async(params), name) == "axis"
    edit = await editor.rename(marked, "axes", name)
    survey, design = editor.rfc.split("## 命名")
    assert editor.applied(edit) == f"{survey}## 命名{design.replace('axis', 'axes')}"
    kept = editor.reference.replace("axis", "axes").replace("axes=axes", "axis=axes").replace("The axes", "The axis")
    assert editor.applied(edit, "foo.py") == kept


@pytest.mark.parametrize(("new", "cause"), [("x", "in use"), ("paddle", "in use"), ("a b", "not a"), ("in", "not a")])
async def test_rename_refuses_a_name_that_would_break_the_code(editor, new, cause):
    await editor.write(editor.rfc)
    with pytest.raises(JsonRpcException, match=cause):
        await editor.rename("- `ax|is`", new)


async def test_rename_refuses_to_do_half_the_job(editor):
    await editor.write(editor.rfc)
    assert await editor.rename("其 `ax|is`", "axes") is None
    await editor.write("def foo(x, axis", "foo.py")
    with pytest.raises(JsonRpcException, match=r"foo\.py:1: is not valid Python"):
        await editor.rename("- `ax|is`", "axes")


async def test_rename_refuses_to_leave_a_reference_behind_that_it_may_not_change(editor):
    (editor.folder.parent / "far.py").write_text(editor.reference)
    await editor.write(editor.rfc.replace("(foo.py)", "(../far.py)"))
    with pytest.raises(JsonRpcException, match=r"far\.py: is excluded or outside"):
        await editor.rename("- `ax|is`", "axes")


INLINE = """\
<!-- rfckit: reference -->
```python
def foo(x, P=None, name=None):
    '''Along ``P``.'''
    count, same = 1, lambda axis: axis
    return paddle.sum(x, axis=same(P))
```

<!-- rfckit: verify -->
```toml
oracle = "np.foo(x, axis=P)"
```
"""


async def test_rename_treats_a_reference_in_the_rfc_as_it_treats_a_file(editor):
    head = editor.rfc.replace("| 参考实现 | [foo.py](foo.py) |\n", "")
    await editor.write((text := head + INLINE.replace("P", "axis")).replace("\n", "\r\n"))
    renamed = editor.applied(await editor.rename("- `ax|is`", "P"))
    assert renamed.endswith(INLINE.replace("\n", "\r\n"))
    for taken in ("count", "np"):
        with pytest.raises(JsonRpcException, match="in use"):
            await editor.rename("- `ax|is`", taken)
    await editor.write(text.replace("count, same", "count, (same"))
    with pytest.raises(JsonRpcException, match=r"rfc\.md:\d+: is not valid Python"):
        await editor.rename("- `ax|is`", "P")


async def test_rename_does_not_count_the_byte_order_mark_of_a_file_that_is_not_open(editor):
    (editor.folder / "foo.py").write_text("def foo(x, axis=None, name=None): ...\n", "utf-8-sig")
    await editor.write(editor.rfc)
    (edit,) = (await editor.rename("- `ax|is`", "P")).document_changes[1].edits
    assert edit.range.start == types.Position(0, len("def foo(x, "))


@pytest.mark.parametrize("name", ["axis", "unbiased", "keepdim"])
async def test_a_rename_in_our_own_rfc_leaves_no_call_with_the_old_keyword(editor, request, name):
    folder = request.config.rootpath / "rfcs/APIs"
    (editor.folder / "nanvar.py").write_text((folder / "nanvar.py").read_text("utf-8"), "utf-8")
    await editor.write((folder / "20261225_api_design_for_nanvar.md").read_text("utf-8"))
    edit = await editor.rename(f"- `|{name}`", "renamed")
    rfc, code = editor.applied(edit), editor.applied(edit, "nanvar.py")
    typed = [line for line in rfc.split("\n") if line.startswith(">>>") and re.search(r"nan(var|std)\(", line)]
    assert not [line for line in typed if f"{name}=" in line]
    assert code.count("    renamed: ") == 4
    assert "numpy.nanvar(a, axis=None" in rfc
    assert not [line for line in rfc.split("\n") if line.startswith("oracle") and re.search(rf"\b{name}\b(?!=)", line)]
    assert not re.search(r"np\.nan(var|std)\([^()]*renamed=", rfc)
