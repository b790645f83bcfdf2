"""Run the language server on standard input and output. An editor starts it.

Without --lang or the setting `language`, it follows the editor's language.

It needs the extra `lsp`: pip install 'rfckit[lsp]'

Example:
  rfckit server --lang zh
"""

import argparse
import logging
import os
import sys

from rfckit.errors import RfckitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(lang=None)
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(options: argparse.Namespace) -> int:
    try:
        from rfckit.lsp.server import RfcServer
    except ModuleNotFoundError as error:
        raise RfckitError(
            f"the server needs `{error.name}`; run `pip install 'rfckit[lsp]'`",
            f"语言服务器需要 `{error.name}`；请运行 `pip install 'rfckit[lsp]'`",
        ) from None
    log = logging.StreamHandler(sys.stderr)
    log.addFilter(_without_traceback)
    logging.basicConfig(level=logging.WARNING, handlers=[log])
    # The protocol gets the streams to itself: whatever a rule or a child process prints goes to the log.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    RfcServer(options.lang, options.config and options.config.absolute()).start_io(reader, writer)
    return 0


def _without_traceback(record: logging.LogRecord) -> bool:
    """Editors show each line of the log as an error. pygls also logs a refusal, and a cancel that comes too late."""
    if record.name.startswith("pygls"):
        return False
    if record.exc_info:
        record.msg, record.args, record.exc_info = f"{record.getMessage()}: {record.exc_info[1]!r}", (), None
    return True
