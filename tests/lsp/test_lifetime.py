"""The editor never gets a traceback, a stale edit or a server that will not stop."""

import asyncio
import json
import shutil
import subprocess

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")

SLEEPS = "import os, pathlib, time; pathlib.Path({!r}).write_text(str(os.getpid())); time.sleep(600)"


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def sleeper(mark):
    await until(lambda: mark.exists() and mark.read_text())
    return psutil.Process(int(mark.read_text()))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_each_edit_names_the_version_that_it_is_for(editor):
    (diagnostic,) = await editor.write(editor.rfc + "\n```python\nimport paddle\npaddle.nanmaen(1)\n```\n")
    edits = [action.edit for action in (await editor.actions(diagnostic)).values()]
    (editor.folder / "foo.py").write_text(f"# saved a moment ago\n{editor.reference}")
    edits.append(await editor.rename("- `ax|is`", "axes"))
    assert {edit.document_changes[0].text_document.version for edit in edits} == {editor.version}
    assert "def foo(x, axes=None" in editor.applied(edits[-1], "foo.py")


async def test_front_matter_that_ends_with_dots_has_code_actions(editor):
    *_, diagnostic = await editor.write("---\nstatus: Draft\n...\n# T\n\n[x](nope.md)\n")
    action = (await editor.actions(diagnostic))["Ignore markup-link-dead in this file"]
    assert editor.applied(action.edit).startswith("---\nstatus: Draft\n...\n<!-- rfckit")


async def test_a_lens_can_be_cancelled_and_the_server_stops_while_one_runs(start_editor, tmp_path):
    editor, mark = await start_editor(), tmp_path / "pid"
    client = editor.client
    (tmp_path / "rfckit.toml").write_text('package = ""\ndoctest.timeout = 600')
    await editor.write(f"# Waiting\n\n```python\n>>> {SLEEPS.format(str(mark))}\n```\n")
    (run,) = await editor.lenses()
    with pytest.raises(JsonRpcException, match="takes these arguments"):
        await client.workspace_execute_command_async(types.ExecuteCommandParams(run.command, []))

    async def leave():
        await client.shutdown_session()
        await client.stop()

    def press_cancel():
        client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams([*client.progress_reports][-1]))

    for end in (lambda: client.cancel_request(types.CancelParams("lens")), press_cancel, leave):
        params = types.ExecuteCommandParams(run.command, run.arguments)
        answer = asyncio.ensure_future(
            client.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="lens")
        )
        example = await sleeper(mark)
        mark.unlink()
        async with asyncio.timeout(30):
            await (end() or asyncio.sleep(0))
            with pytest.raises((JsonRpcException, RuntimeError)):
                await answer
        await until(lambda process=example: has_ended(process))


async def test_the_server_answers_and_stops_while_it_builds_an_index(start_editor, tmp_path, monkeypatch):
    (library := tmp_path / "site-packages").mkdir()
    (library / "slow.py").write_text(SLEEPS.format(str(tmp_path / "pid")))
    (tmp_path / "rfckit.toml").write_text('package = "slow"')
    monkeypatch.setenv("PYTHONPATH", str(library))
    editor = await start_editor()
    opening = asyncio.create_task(editor.write("# slow.foo\n"))
    indexer = await sleeper(tmp_path / "pid")
    try:
        async with asyncio.timeout(30):
            assert await editor.hover("slow.f|oo") is None
            await editor.client.shutdown_session()
            await editor.client.stop()
        assert has_ended(indexer)
    finally:
        opening.cancel()
        if not has_ended(indexer):
            indexer.kill()


EXTENSION = """
const events = [];
let changed;
class LanguageClient {
  async start() { events.push("start"); }
  isRunning() { return true; }
  async dispose() { await new Promise((done) => setTimeout(done, 5)); events.push("stop"); throw Error("timed out"); }
}
const workspace = {
  getConfiguration: () => ({ get: () => "auto" }),
  onDidChangeConfiguration: (listener) => (changed = listener),
};
const modules = require("node:module"), load = modules._load;
modules._load = (name, ...rest) => (name.startsWith("vscode") ? { workspace, LanguageClient } : load(name, ...rest));
const extension = require(process.argv[1]), change = { affectsConfiguration: () => true };
extension.activate({ subscriptions: [] })
  .then(() => Promise.allSettled([changed(change), changed(change)]))
  .then(() => console.log(JSON.stringify(events)));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
async def test_the_extension_starts_one_new_server_after_a_stop_that_timed_out(request):
    extension = request.config.rootpath / "editors/vscode/extension.js"
    printed = subprocess.run(["node", "-e", EXTENSION, extension], capture_output=True, check=True).stdout
    assert json.loads(printed) == ["start", "stop", "start", "stop", "start"]
