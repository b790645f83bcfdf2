"""A real client and one server process for all tests, each of which has a folder of its own."""

import asyncio
import re
import sys

import pytest_asyncio
import pytest_lsp
from lsprotocol import types

RFC = """\
# paddle.foo 设计文档

| API名称 | paddle.foo |
|---|---|
| 参考实现 | [foo.py](foo.py) |

## 业内方案调研

TensorFlow 有 `tf.foo(input, axis)`，其 `axis` 没有默认值。

## 命名与参数设计

`paddle.foo(x, axis=None, name=None)`

- `x` (Tensor)：输入。
- `axis` (int)：🙂 沿 `axis` 计算。
- `name` (str)：名称。

```python
>>> import paddle
>>> print(paddle.foo(paddle.ones([2, 3]), axis=1).tolist())
[3.0, 3.0]
```
"""
REFERENCE = '''\
import paddle


def foo(x, axis=None, name=None):
    """Sums along ``axis``.

    Args:
        x: The input.
        axis: The axis.
        name: The name.
    """
    return paddle.sum(x, axis=axis)
'''


class Editor:
    """Plays an editor. It counts in UTF-16 by its own means, and so judges the server's positions."""

    rfc, reference = RFC, REFERENCE

    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.version = client, folder, {}, 0

    def uri(self, name):
        return (self.folder / name).as_uri()

    async def write(self, text, name="rfc.md"):
        """Opens or changes a buffer, which is never saved, and returns its diagnostics."""
        uri, self.version = self.uri(name), self.version + 1
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, "markdown", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        return await self.until(lambda diagnostics: True, name)

    async def until(self, condition, name="rfc.md"):
        async with asyncio.timeout(120):
            while (found := self.client.diagnostics.get(self.uri(name))) is None or not condition(found):
                await asyncio.sleep(0.005)
        return list(found)

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def document(self, name="rfc.md"):
        return types.TextDocumentIdentifier(self.uri(name))

    def at(self, marked, name="rfc.md"):
        """The position of `|` in `marked`, which is otherwise a piece of the text."""
        before, after = marked.split("|")
        text = self.texts[name]
        *above, line = re.split(r"\r\n?|\n", text[: text.index(before + after) + len(before)])
        return types.Position(len(above), len(line.encode("utf-16-le")) // 2)

    def text_of(self, given, name="rfc.md"):
        text = self.texts[name]
        return text[offset(text, given.start) : offset(text, given.end)]

    def applied(self, edit, name="rfc.md"):
        text = original = self.texts[name] if name in self.texts else (self.folder / name).read_text("utf-8")
        changes = edit.changes or {change.text_document.uri: change.edits for change in edit.document_changes}
        for each in sorted(changes.get(self.uri(name), ()), key=lambda each: each.range.start, reverse=True):
            text = text[: offset(original, each.range.start)] + each.new_text + text[offset(original, each.range.end) :]
        return text

    async def actions(self, diagnostic, name="rfc.md", only=None):
        params = types.CodeActionParams(self.document(name), diagnostic.range, types.CodeActionContext([], only))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def hover(self, marked, name="rfc.md"):
        params = types.HoverParams(self.document(name), self.at(marked, name))
        answer = await self.client.text_document_hover_async(params)
        return answer and answer.contents.value

    async def complete(self, marked):
        params = types.CompletionParams(self.document(), self.at(marked))
        items = await self.client.text_document_completion_async(params)
        return {item.label: item for item in sorted(items or (), key=lambda item: item.sort_text)}

    async def rename(self, marked, new, name="rfc.md"):
        params = types.RenameParams(self.document(name), self.at(marked, name), new)
        return await self.client.text_document_rename_async(params)

    async def lenses(self):
        found = await self.client.text_document_code_lens_async(types.CodeLensParams(self.document()))
        return [lens.command for lens in found or ()]

    async def click(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        await self.client.workspace_execute_command_async(params)
        return self.client.messages[-1].message


def offset(text, position):
    start = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))][position.line]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))


async def started(command, **params):
    client = await pytest_lsp.ClientServerConfig([sys.executable, *command]).start()
    capabilities = params.pop("capabilities", None) or pytest_lsp.client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(capabilities, **params))
    return client


async def stop(client):
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_client(catalogue):
    client = await started(["-m", "rfckit", "server"])
    yield client
    await stop(client)


@pytest_asyncio.fixture(loop_scope="session")
async def editor(shared_client, tmp_path):
    editor = Editor(shared_client, tmp_path / "提案 1")
    editor.folder.mkdir()
    (editor.folder / "foo.py").write_text(REFERENCE)
    yield editor
    for name in list(editor.texts):
        editor.close(name)
    failures, shared_client.log_messages = shared_client.log_messages, []
    assert not failures


@pytest_asyncio.fixture(loop_scope="session")
async def start_editor(tmp_path, catalogue):
    """An editor with a server of its own."""
    clients = []

    async def start(command=("-m", "rfckit", "server"), **params):
        clients.append(await started(command, **params))
        (tmp_path / "foo.py").write_text(REFERENCE)
        return Editor(clients[-1], tmp_path)

    yield start
    for client in clients:
        if not client.stopped:
            await stop(client)
