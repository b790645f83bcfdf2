"""Set an API, a module or the APIs of an RFC beside their counterparts in PyTorch, NumPy or SciPy.

Exit status 1 means a fault, and with --compatible also that one of the counterpart's calls does not work unchanged.
2 means that a document, a module or a library could not be used, or that nothing could be compared.

Example:
  rfckit compare paddle.hypot --compatible
"""

import argparse
import re
from pathlib import Path

from rfckit.cli.jobs import add_jobs
from rfckit.cli.paths import chosen_documents
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.project import load_project
from rfckit.reports.compare import comparison_json, comparison_markdown, comparison_text
from rfckit.reports.comparisons import is_compatible, missing_libraries
from rfckit.reports.terminal import tell
from rfckit.reports.words import said
from rfckit.verify.row import VerifyOptions
from rfckit.verify.run import verify_targets
from rfckit.verify.targets import KINDS, targets_in_files

_DOTTED = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*")
_NOTHING = Text("nothing could be compared with a counterpart", "没有任何 API 能与对标 API 比较")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("apis", nargs="+", metavar="API", help="a dotted name of an API or a module, an RFC, or a folder of RFCs")
    add("--with", dest="counterpart", type=_dotted, metavar="NAME", help="the counterpart (default: it is looked for)")
    add("--compatible", action="store_true", help="also try each way to write the counterpart's call, in both modes")
    add("--against", choices=("reference", "shipped"), default="reference", help="what to test of an RFC's API")
    add("--format", choices=("text", "json", "markdown"), default="text", help="(default: text)")
    add_jobs(parser)


def run(options: argparse.Namespace) -> int:
    project = load_project(options.config)
    modules = [name for name in options.apis if _is_module(name)]
    files = [Path(name) for name in options.apis if name not in modules]
    targets, errors = targets_in_files(chosen_documents(files, project, KINDS) if files else [], project)
    if options.counterpart and len(targets) + len(modules) > 1:
        raise RfckitError(
            "--with names the counterpart of one API; in an RFC with several, use its verify block",
            "--with 只能为一个 API 指定对标 API；RFC 中有多个 API 时，请写在它的 verify 块中",
        )
    how = VerifyOptions(
        options.against, ("counterpart",), tries_forms=options.compatible, counterpart=options.counterpart
    )
    report = verify_targets(targets, project, ["cpu"], how, modules=modules, jobs=options.jobs)
    cells, errors = report.results, [*errors, *report.errors]
    lacking = missing_libraries(cells)
    if lacking and options.compatible:  # the calls of another library would answer another question
        cells, errors = (), [*errors, said(lacking[0], options.lang)]
    elif not errors and not any(cell.has_judged or (options.compatible and cell.comparison) for cell in cells):
        errors.append(_NOTHING.in_language(options.lang))
    if options.format == "json":
        print(comparison_json(cells, errors, options.lang, with_forms=options.compatible), end="")
    elif cells:
        render = comparison_markdown if options.format == "markdown" else comparison_text
        print(render(cells, options.lang, with_forms=options.compatible), end="")
    tell(*errors)
    is_incompatible = options.compatible and not all(is_compatible(cell) for cell in cells if cell.comparison)
    return 2 if errors else int(report.failed or is_incompatible)


def _is_module(name: str) -> bool:
    """A package in the working directory is a folder too, but holds no RFC."""
    path = Path(name)
    is_documents = (
        path.suffix in (".md", ".rst") or path.is_file() or (path.is_dir() and not (path / "__init__.py").exists())
    )
    return bool(_DOTTED.fullmatch(name)) and not is_documents


def _dotted(text: str) -> str:
    if "." not in text or not _DOTTED.fullmatch(text):
        raise argparse.ArgumentTypeError("must be a dotted name, such as torch.hypot")
    return text
