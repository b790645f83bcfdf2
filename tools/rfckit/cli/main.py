"""The `rfckit` command."""

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from rfckit import __version__
from rfckit.errors import RfckitError, system_message
from rfckit.language import Language, localized, set_language

COMMANDS = {
    "lint": "check RFCs, reference pages, docstrings and configs",
    "show": "print what a document proposes",
    "names": "show the precedent for a parameter name",
    "rules": "list or explain the rules",
    "doctest": "run examples on each device",
    "verify": "hold APIs to the laws: the acceptance matrix",
    "compare": "set an API beside its counterpart in PyTorch, NumPy or SciPy",
    "bench": "time and compare implementations",
    "html": "build the site for a folder of RFCs",
    "check": "gate a pull request",
    "new": "start an RFC",
    "init": "write the settings and the workflow for a repository",
    "export": "write an RFC's reference pages, docstrings and tests",
    "server": "run the language server for an editor",
    "index": "export the API index to a file",
}


def start() -> int:
    """The entry point of the process."""
    # Start-up and parsing make many objects and few cycles, so collecting at the default rate is wasted time.
    gc.set_threshold(500_000, 10, 10)
    finished: list[int] = []
    if sys.argv[1:2] == ["lint"]:
        atexit.register(_leave, finished)  # before any other, so that it runs after them
    try:
        finished.append(main(sys.argv[1:]))
        return finished[0]
    finally:
        gc.freeze()  # spares the collection at exit


def _leave(finished: list[int]) -> None:
    """Ends a run that has `finished`, with its status. Freeing each object would add 5% to the lint of one RFC."""
    for status in finished:
        with contextlib.suppress(OSError, ValueError):  # Python's own exit then reports it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)


def main(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = _parse(arguments)
        set_language(options.lang or "en")
        status: int = options.run(options)
        sys.stdout.flush()
    except RfckitError as error:
        print(f"rfckit: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Keep Python's own last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        place = error.filename or localized("cannot go on", "无法继续")
        print(f"rfckit: {place}: {system_message(error).localized()}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        set_language("en")
    return status


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    """`options.lang` is the flag `--lang`, else the setting `language`, else the command's own default."""
    options = build_parser(arguments[0] if arguments else "").parse_args(arguments)
    options.lang = options.lang_flag or _language_setting(options.config) or options.lang
    return options


def _language_setting(config: Path | None) -> Language | None:
    from rfckit.settings import find_settings_file, language_in

    with contextlib.suppress(RfckitError):  # the command reports settings that are broken
        if file := config or find_settings_file(Path.cwd()):
            return language_in(file)
    return None


class _LanguageFlag(argparse.Action):
    """Stores `--lang` apart from its default, since the setting `language` ranks between the two."""

    def __call__(self, parser: object, options: argparse.Namespace, language: object, flag: str | None = None) -> None:
        options.lang_flag = language


def build_parser(chosen: str) -> argparse.ArgumentParser:
    """Only the `chosen` command's module is imported, so that `lint` never waits for Sphinx."""
    parser = argparse.ArgumentParser(
        prog="rfckit",
        description="Check, run and publish API proposals.",
        epilog="Example:\n  rfckit lint rfcs",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"rfckit {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in ({chosen: COMMANDS[chosen]} if chosen in COMMANDS else COMMANDS).items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        if name == chosen:
            module = importlib.import_module(f"rfckit.cli.{name}")
            command.description = module.__doc__  # ends with an example
            command.add_argument("--config", type=Path, metavar="FILE", help="settings (default: the nearest)")
            language = "of all that it writes (default: the setting `language`, else en)"
            command.add_argument(
                "--lang", action=_LanguageFlag, choices=get_args(Language), default="en", help=language
            )
            command.set_defaults(run=module.run, lang_flag=None)
            module.add_arguments(command)
    return parser
