"""Speaks the Language Server Protocol: keeps documents' findings current, and passes each request to its feature."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator, Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from rfckit import __version__
from rfckit.documents.source import absolute_path
from rfckit.errors import RfckitError
from rfckit.findings import Language, Text
from rfckit.language import set_language
from rfckit.lsp import actions, completion, hover, lenses, rename
from rfckit.lsp.diagnostics import diagnostic_of, failure_diagnostic
from rfckit.lsp.lens_process import LensJob, run_in_process
from rfckit.lsp.session import IndexPending, Session
from rfckit.lsp.view import View
from rfckit.workers.processes import kill_all

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 0.1  # while the index is being built
_SETTLE_SECONDS = 0.005  # lets edits that are already on their way arrive, so that only the last is checked
_LOOK_SECONDS = 1.0  # between looks at the disk; not every client reports changed files, and none those elsewhere
_FEATURES: list[tuple[str, Callable[[View, Any], object], object]] = [
    (types.TEXT_DOCUMENT_CODE_ACTION, actions.code_actions, types.CodeActionOptions(actions.KINDS)),
    (types.TEXT_DOCUMENT_HOVER, hover.hover, None),
    (types.TEXT_DOCUMENT_COMPLETION, completion.completions, types.CompletionOptions(completion.TRIGGERS)),
    (types.TEXT_DOCUMENT_PREPARE_RENAME, rename.prepare_rename, None),
    (types.TEXT_DOCUMENT_RENAME, rename.rename, None),
    (types.TEXT_DOCUMENT_CODE_LENS, lenses.code_lenses, None),
]


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> None:  # type: ignore[override]
        """In pygls's own, a command goes on when its request is cancelled."""
        try:
            running = self.fm.commands[params.command](*params.arguments or ())
        except (KeyError, TypeError):
            raise JsonRpcInvalidParams(f"no command `{params.command}` takes these arguments") from None
        await running


class RfcServer(LanguageServer):
    """With no `language`, findings are in the client's: Chinese if its locale is, and otherwise English."""

    def __init__(self, language: Language | None, settings_file: Path | None) -> None:
        # Whole texts, so that no edit is ever applied at a wrong place.
        super().__init__("rfckit", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self._language = language
        self._session = Session(settings_file)
        self._uris: dict[Path, str] = {}
        self._timers: dict[Path, asyncio.TimerHandle] = {}
        self._run_failures: dict[Path, tuple[object, list[tuple[int, Text]]]] = {}  # with what they were found in
        # pygls sets attributes on a handler, which a bound method cannot take.
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._edited(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._edited(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params.text_document.uri))
        for method, feature, options in _FEATURES:
            self.feature(method, options)(self._answerer(feature))

        @self.command(lenses.RUN_EXAMPLE)
        async def run_example(uri: str, index: int, digest: str) -> None:
            await self._run(uri, partial(lenses.run_example, index=index, digest=digest))

        @self.command(lenses.VERIFY)
        async def verify(uri: str, api: str) -> None:
            await self._run(uri, partial(lenses.verify_api, api=api))

    def shutdown(self) -> None:
        """Ends the process that builds an index, for whose thread Python would wait at exit."""
        while any(not future.done() for _, future in self._session.indexing.values()):
            kill_all(psutil.Process().children())
        super().shutdown()  # type: ignore[no-untyped-call]

    def report_server_error(self, error: Exception, source: object) -> None:
        """A refusal has reached the editor as its answer, and is no error of the server's."""
        if not isinstance(error, JsonRpcException):
            _log.error("%r", error)

    def _initialize(self, params: types.InitializeParams) -> None:
        self._language = self._language or ("zh" if (params.locale or "").lower().startswith("zh") else "en")
        set_language(self._language)
        self._look_at_disk()

    def _edited(self, uri: str) -> None:
        if path := _path_of(uri):
            self._uris[path] = uri
            roots = (*self.workspace.folders, self.workspace.root_uri or "")
            self._session.folders = [folder for root in roots if (folder := _path_of(root))]
            self._check_soon(self._session.edit(path, self.workspace.get_text_document(uri).source))

    def _closed(self, uri: str) -> None:
        if (path := _path_of(uri)) and self._uris.pop(path, None):
            self._run_failures.pop(path, None)
            self._check_soon(self._session.edit(path, None))
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _look_at_disk(self) -> None:
        asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look_at_disk)
        self._check_soon(self._session.changed_on_disk())

    def _check_soon(self, paths: Iterable[Path], delay: float = _SETTLE_SECONDS) -> None:
        for path in paths:
            if timer := self._timers.get(path):
                timer.cancel()
            self._timers[path] = asyncio.get_running_loop().call_later(delay, self._publish, path)

    def _publish(self, path: Path) -> None:
        if (uri := self._uris.get(path)) is None:
            return
        try:
            view, failures = self._view(uri), dict.fromkeys(self._session.checked(path).failures)
        except IndexPending:
            self._check_soon([path], _RETRY_SECONDS)
            return
        diagnostics = [failure_diagnostic(self._say(failure)) for failure in failures]
        diagnostics += [diagnostic_of(finding, view) for finding in view.findings] if view else []
        ran, run_failures = self._run_failures.get(path, (None, []))
        if run_failures and view and ran == _what_runs(view):
            diagnostics += [failure_diagnostic(self._say(failure), line) for line, failure in run_failures]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def _view(self, uri: str) -> View | None:
        """None for a document that is not open, not rfckit's or not readable."""
        path = _path_of(uri)
        if path is None or path not in self._uris or (checked := self._session.checked(path)).context is None:
            return None
        encoding = self.workspace.position_encoding or "utf-16"
        encoding = getattr(encoding, "value", encoding)
        versions = {uri: self.workspace.get_text_document(uri).version for uri in self._uris.values()}
        workspace = self.client_capabilities.workspace
        takes_versions = workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes
        client = self._language or "en", encoding, self._uris, versions if takes_versions else None
        return View(self._session, checked.context, checked.findings, *client)

    def _answerer(self, feature: Callable[[View, Any], object]) -> Callable[[Any], object]:
        """A handler that gives a refusal its reason, and answers nothing if the feature fails on a half-typed text."""

        def answer(params: Any) -> object:
            try:
                if feature is rename.rename:  # it edits the reference implementation too, which may not be open
                    self._check_soon(self._session.changed_on_disk())
                view = self._view(params.text_document.uri)
                return feature(view, params) if view else None
            except IndexPending:
                return None
            except RfckitError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
            except Exception as error:
                message = f"{feature.__name__} failed on this text: {error!r}"
                self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
                return None

        return answer

    async def _run(self, uri: str, job: LensJob) -> None:
        """Does a lens's job while typing is still answered, and reports how it went."""
        with contextlib.suppress(IndexPending):
            if view := self._view(uri):
                ran = _what_runs(view)
                async with self._progress():
                    result = await run_in_process(job, view.context.analysis, self._session.tree)
                self._show(result.summary, types.MessageType.Error if result.failures else types.MessageType.Info)
                self._run_failures[view.source.path] = ran, result.failures
                self._publish(view.source.path)

    @contextlib.asynccontextmanager
    async def _progress(self) -> AsyncIterator[None]:
        """Says that a job runs, with a button that cancels it where the editor has one."""
        title, token, task = Text("Running…", "正在运行…"), uuid.uuid4().hex, asyncio.current_task()
        if not (task and (window := self.client_capabilities.window) and window.work_done_progress):
            self._show(title, types.MessageType.Info)
            yield
            return
        progress = self.work_done_progress
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin(self._say(title), cancellable=True))
        progress.tokens[token].add_done_callback(lambda _: task.cancel())
        try:
            yield
        finally:
            del progress.tokens[token]
            progress.end(token, types.WorkDoneProgressEnd())

    def _show(self, text: Text, kind: types.MessageType) -> None:
        # VS Code makes `[text](command:…)` in a message a link, and a message may quote what an example printed.
        self.window_show_message(types.ShowMessageParams(kind, self._say(text).replace("](", "] (")))

    def _say(self, text: Text) -> str:
        return text.in_language(self._language or "en")


def _what_runs(view: View) -> object:
    """A lens's failures hold while this stays the same. Other files may change, as when an example writes one."""
    analysis = view.context.analysis
    return view.source.text, [part.text for part in analysis.implementation.parts], analysis.project.settings


def _path_of(uri: str) -> Path | None:
    """None for what is no file, such as an untitled buffer or an old revision."""
    return absolute_path(Path(path)) if uri.startswith("file:") and (path := to_fs_path(uri)) else None
