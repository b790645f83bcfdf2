"""Speaks the Language Server Protocol: keeps documents' findings current, and passes each request to its feature."""

import asyncio
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rfckit import __version__
from rfckit.analysis.analysis import Analysis
from rfckit.errors import RfckitError
from rfckit.findings import Language, Text
from rfckit.lsp import actions, completion, hover, lenses, rename
from rfckit.lsp.diagnostics import diagnostic_of, failure_diagnostic
from rfckit.lsp.session import Session, normal
from rfckit.lsp.view import View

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


class RfcServer(LanguageServer):
    """With no `language`, findings are in the client's: Chinese if its locale is, and otherwise English."""

    def __init__(self, language: Language | None, settings_file: Path | None) -> None:
        # Whole texts, so that no edit is ever applied at a wrong place.
        super().__init__("rfckit", __version__, types.TextDocumentSyncKind.Full)
        self._language = language
        self._session = Session(settings_file)
        self._uris: dict[Path, str] = {}
        self._timers: dict[Path, asyncio.TimerHandle] = {}
        self._run_failures: dict[Path, tuple[object, list[tuple[int, str]]]] = {}  # with what they were found in
        # pygls sets attributes on a handler, which a bound method cannot take.
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._edited(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._edited(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params.text_document.uri))
        for method, feature, options in _FEATURES:
            self.feature(method, options)(self._answerer(feature))

        @self.command(lenses.RUN_EXAMPLE)
        async def run_example(uri: str, index: int, digest: str) -> None:
            await self._run(uri, lambda analysis: lenses.run_example(analysis, index, digest))

        @self.command(lenses.VERIFY)
        async def verify(uri: str, api: str) -> None:
            await self._run(uri, lambda analysis: lenses.verify_api(analysis, api))

    def _initialize(self, params: types.InitializeParams) -> None:
        self._language = self._language or ("zh" if (params.locale or "").lower().startswith("zh") else "en")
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

    def _check_soon(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if timer := self._timers.get(path):
                timer.cancel()
            self._timers[path] = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._publish, path)

    def _publish(self, path: Path) -> None:
        if (uri := self._uris.get(path)) is None:
            return
        view, failures = self._view(uri), dict.fromkeys(self._session.checked(path).failures)
        diagnostics = [failure_diagnostic(self._say(failure)) for failure in failures]
        diagnostics += [diagnostic_of(finding, view) for finding in view.findings] if view else []
        ran, run_failures = self._run_failures.get(path, (None, []))
        if run_failures and view and ran == _what_runs(view):
            diagnostics += [failure_diagnostic(message, line) for line, message in run_failures]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def _view(self, uri: str) -> View | None:
        """None for a document that is not open, not rfckit's or not readable."""
        path = _path_of(uri)
        if path is None or path not in self._uris or (checked := self._session.checked(path)).context is None:
            return None
        encoding = self.workspace.position_encoding or "utf-16"
        encoding = getattr(encoding, "value", encoding)
        return View(self._session, checked.context, checked.findings, self._language or "en", encoding, self._uris)

    def _answerer(self, feature: Callable[[View, Any], object]) -> Callable[[Any], object]:
        """A handler that gives a refusal its reason, and answers nothing if the feature fails on a half-typed text."""

        def answer(params: Any) -> object:
            try:
                view = self._view(params.text_document.uri)
                return feature(view, params) if view else None
            except RfckitError as error:
                raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
            except Exception:
                self.window_log_message(types.LogMessageParams(types.MessageType.Error, traceback.format_exc()))
                return None

        return answer

    async def _run(self, uri: str, job: Callable[[Analysis], lenses.LensResult]) -> None:
        """Does a lens's job in a thread, so that typing is still answered, and reports how it went."""
        if (view := self._view(uri)) is None:
            return
        ran = _what_runs(view)
        try:
            self._show(Text("Running…", "正在运行…"), types.MessageType.Info)
            result = await asyncio.to_thread(job, view.context.analysis)
        except RfckitError as error:
            result = lenses.LensResult(Text(str(error), str(error)), [(1, str(error))])
        self._show(result.summary, types.MessageType.Error if result.failures else types.MessageType.Info)
        self._run_failures[view.source.path] = ran, result.failures
        self._publish(view.source.path)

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
    return normal(Path(path)) if uri.startswith("file:") and (path := to_fs_path(uri)) else None
