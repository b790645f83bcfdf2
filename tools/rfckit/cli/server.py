"""Run the language server on standard input and output. An editor starts it.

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
    parser.add_argument("--lang", choices=("en", "zh"), help="of the findings (default: the editor's)")
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(options: argparse.Namespace) -> int:
    try:
        from rfckit.lsp.server import RfcServer
    except ModuleNotFoundError as error:
        raise RfckitError(f"the server needs `{error.name}`; run `pip install 'rfckit[lsp]'`") from None
    logging.basicConfig(level=logging.WARNING, stream=sys.stderr)
    # Editors often cancel a request that has just been answered, and show each line of the log as an error.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(lambda record: "Cancel notification" not in str(record.msg))
    # The protocol gets the streams to itself: whatever a rule or a child process prints goes to the log.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    RfcServer(options.lang, options.config and options.config.absolute()).start_io(reader, writer)
    return 0
