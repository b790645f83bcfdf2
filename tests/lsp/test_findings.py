import json
import random

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

TYPO = "用 `paddle.nanmaen` 计算。\n"
FAILING_RULE = """
import sys
from rfckit.cli.main import main
from rfckit.rules.registry import all_rules

def check(context):
    print("not for the client", flush=True)
    raise KeyError(0)

all_rules()["template-todo"] = all_rules()["template-todo"]._replace(check=check)
sys.exit(main(["server"]))
"""


def with_typo(editor, before=""):
    return f"{editor.rfc}\n{before}{TYPO}"


async def test_the_unsaved_buffer_has_the_findings_that_lint_gives_the_saved_file(editor, run_cli):
    assert await editor.write(editor.rfc) == []
    text = with_typo(editor).replace("- `axis`", "- `dim`") + "\n[图](gone.png)\n"
    diagnostics = await editor.write(text)
    (editor.folder / "rfc.md").write_text(text, "utf-8")
    findings = json.loads(run_cli("lint", "rfc.md", "--format", "json", cwd=editor.folder)[1])["findings"]
    assert len(findings) >= 3
    assert [(each.code, each.range.start.line + 1, each.message.split("\n")[0]) for each in diagnostics] == [
        (each["rule"], each["line"], each["message"]) for each in findings
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("before", ["", "🙂𠮷👨‍👩‍👧 ", "甲\u2028乙\x0c\xa0"])
async def test_positions_are_right_after_any_characters(editor, before, line_end):
    (diagnostic,) = await editor.write("\ufeff" + with_typo(editor, before).replace("\n", line_end))
    assert editor.text_of(diagnostic.range) in ("nanmaen", "paddle.nanmaen")


async def test_a_chinese_client_that_counts_bytes(start_editor):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    editor = await start_editor(locale="zh-cn", capabilities=types.ClientCapabilities(general=general))
    (diagnostic,) = await editor.write(with_typo(editor, "🙂\xa0"))
    line = f"🙂\xa0{TYPO}".encode()
    assert line[diagnostic.range.start.character : diagnostic.range.end.character] in (b"nanmaen", b"paddle.nanmaen")
    assert "建议：" in diagnostic.message


async def test_a_changed_setting_is_followed(editor):
    assert len(await editor.write(with_typo(editor))) == 1
    (editor.folder / "rfckit.toml").write_text('lint.ignor = ["api"]')
    (broken,) = await editor.until(lambda found: found and found[0].code is None)
    assert "did you mean `lint.ignore`" in broken.message
    (editor.folder / "rfckit.toml").write_text('lint.ignore = ["api"]')
    await editor.until(lambda found: not found)


async def test_files_beside_the_rfc_are_followed_on_disk_and_in_their_buffers(editor):
    assert [each.code for each in await editor.write(editor.rfc + "\n![图](plot.png)\n")] == ["markup-link-dead"]
    (editor.folder / "plot.png").write_bytes(b"")
    await editor.until(lambda found: not found)
    await editor.write(editor.reference.replace("axis", "dim"), "foo.py")
    await editor.until(lambda found: any("`dim`" in each.message for each in found))
    editor.close("foo.py")
    await editor.until(lambda found: not found)


async def test_python_is_checked_only_where_an_rfc_names_it(editor):
    faulty = editor.reference.replace("axis: The", "dim: The")
    await editor.write(editor.rfc)
    assert await editor.write(faulty, "other.py") == []
    assert [each.code for each in await editor.write(faulty, "foo.py")] != []


async def test_closing_a_document_withdraws_its_findings(editor):
    await editor.write(with_typo(editor))
    editor.close("rfc.md")
    await editor.until(lambda found: not found)


async def test_every_feature_answers_on_a_half_typed_document(editor):
    chance = random.Random(0)
    for _ in range(25):
        start, end = sorted(chance.sample(range(len(editor.rfc)), 2))
        diagnostics = await editor.write(editor.rfc[:start] + "§" + editor.rfc[end:] * chance.randrange(2))
        assert all(each.code for each in diagnostics)
        await editor.hover("|§")
        await editor.complete("|§")
        await editor.lenses()
        for diagnostic in diagnostics[:1]:
            assert await editor.actions(diagnostic)
    assert await editor.write(editor.rfc) == []


async def test_a_rule_that_fails_costs_only_its_own_findings(start_editor):
    editor = await start_editor(["-c", FAILING_RULE])
    for _ in range(2):
        failure, finding = await editor.write(with_typo(editor))
        assert "`template-todo` failed" in failure.message
        assert "nanmaen" in finding.message


async def test_a_fix_and_fix_all(editor):
    (diagnostic,) = await editor.write(with_typo(editor, "🙂"))
    fix = next(iter((await editor.actions(diagnostic)).values()))
    assert "nanmean`" in fix.title
    assert editor.applied(fix.edit) == with_typo(editor, "🙂").replace("nanmaen", "nanmean")
    (diagnostic, *_) = await editor.write(editor.rfc + "\n```python\nimport paddle\npaddle.ones([1，2])\n```\n" * 2)
    (everything,) = (await editor.actions(diagnostic, only=["source.fixAll"])).values()
    assert await editor.write(editor.applied(everything.edit)) == []


@pytest.mark.parametrize("scope", ["here", "in this file"])
async def test_a_suppression_silences_the_finding(editor, scope):
    (first, _) = await editor.write(
        (with_typo(editor) + "\n" + TYPO.replace("nanmaen", "nanmedain")).replace("\n", "\r\n")
    )
    text = editor.applied((await editor.actions(first))[f"Ignore {first.code} {scope}"].edit)
    assert "\n" not in text.replace("\r\n", "")
    assert len(await editor.write(text)) == (scope == "here")
