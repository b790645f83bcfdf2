"""Start an RFC, with a reference implementation and an example to fill in.

A function comes with its Tensor method, a Layer with its function, and an API
that exists with its real signature.

Prints the files that it wrote, and never writes over one. `rfckit lint` then
lists the parts that are left to write.

Example:
  rfckit new "paddle.nanrms(x, axis=None, name=None)" --lang zh
"""

import argparse
import datetime
from pathlib import Path

from rfckit.documents.source import display_path
from rfckit.findings import Text
from rfckit.project import load_project
from rfckit.reports.terminal import tell
from rfckit.saved.writing import create_files
from rfckit.scaffold.start import Request, plan_rfc

_NEXT_STEP = Text(
    "`rfckit lint` on the RFC lists the parts that are left to write", "对 RFC 运行 `rfckit lint`，可列出尚未写完的部分"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("api", metavar="API", help="a dotted name, with its parameters if you know them, or a topic")
    parser.add_argument("--like", metavar="NAME", help="start from this API of PyTorch, NumPy or SciPy")
    parser.add_argument(
        "--template", metavar="NAME", help="api, design, performance, task or your own (default: your first, or api)"
    )
    parser.add_argument("--inplace", "--in-place", action="store_true", help="also propose the in-place form")
    parser.add_argument("--author", metavar="NAME", help="default: git's user.name")
    parser.add_argument("--folder", type=Path, help="where to write (default: beside the project's other RFCs)")


def run(options: argparse.Namespace) -> int:
    request = Request(
        options.api,
        options.template,
        options.lang,
        options.author,
        datetime.date.today(),
        options.folder,
        options.inplace,
        options.like,
    )
    files, notes = plan_rfc(request, load_project(options.config))
    create_files(files)
    print(*map(display_path, files), sep="\n")
    tell(*notes, _NEXT_STEP)
    return 0
