import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_code_runs_only_when_its_lens_is_clicked(editor):
    (editor.folder / "rfckit.toml").write_text('package = "numpy"\nindex = "index.json"')
    (editor.folder / "index.json").write_text('{"format":1,"package":"numpy","version":"1","apis":{},"members":{}}')
    trace = editor.folder / "ran"
    reference = f"open({str(trace)!r}, 'a').close()\ndef foo(x):\n    return x + 1\n"
    examples = "```python\n>>> import numpy\n>>> numpy.foo(1)\n3\n```\n\n```python\nimport torch\ntorch.foo(1)\n```\n"
    text = f"# numpy.foo\n\n| API name | numpy.foo |\n|---|---|\n| Reference | foo.py |\n\n{examples}"
    await editor.write(reference, "foo.py")
    await editor.write(text)
    (run,) = (command for command in await editor.lenses() if command.title == "Run example")
    await editor.hover("numpy.f|oo(1)")
    await editor.complete(">>> numpy.|")
    assert not trace.exists()

    assert "failed on cpu" in await editor.click(run)
    assert trace.exists()
    (failure,) = (each for each in await editor.until(bool) if each.code is None)
    assert failure.range.start.line == editor.at("|>>> numpy.foo(1)").line

    (editor.folder / "other.md").touch()
    editor.client.diagnostics.clear()
    assert failure in await editor.until(lambda _: True)  # checked again, since its folder has changed
    editor.client.diagnostics.clear()
    await editor.write(f"{reference}\n", "foo.py")
    await editor.until(lambda found: failure not in found)

    assert all(each.code for each in await editor.write(text.replace("\n3\n", "\n2\n")))
    assert "passed on cpu" in await editor.click(run)


@pytest.mark.paddle
async def test_the_verify_lens_holds_the_api_to_the_laws(editor):
    block = '<!-- rfckit: verify -->\n```toml\noracle = "x + 1"\n```\n'
    rfc = editor.rfc.replace(", axis=1).tolist())\n[3.0, 3.0]", ").shape)\n[2, 3]")
    await editor.write("def foo(x, axis=None, name=None):\n    return x * 3\n", "foo.py")
    await editor.write(f"{rfc}\n{block.replace('oracle', 'orakle')}")
    (verify,) = (command for command in await editor.lenses() if command.title == "Verify paddle.foo")
    assert "verify block" in await editor.click(verify)

    await editor.write(f"{rfc}\n{block}")
    assert "1 failed" in await editor.click(verify)
    (failure,) = (each for each in await editor.until(bool) if each.code is None)
    assert "`oracle`" in failure.message
    assert failure.range.start.line == editor.at("`|paddle.foo(x, axis").line
