"""Look at the repository, and write the settings and the GitHub workflow that fit it.

It prints the files that it wrote. Settings or a workflow that are there already are kept.

Example:
  rfckit init --action OWNER/rfckit@COMMIT
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from rfckit.adoption.files import UNKNOWN_ACTION, own_action, settings_text, workflow_text
from rfckit.adoption.survey import Survey, survey
from rfckit.documents.source import display_path
from rfckit.project import load_project
from rfckit.reports.terminal import harmless
from rfckit.saved.writing import create_files
from rfckit.settings import find_settings_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--action", metavar="OWNER/REPO@REF", help="rfckit's Action (default: where pip installed rfckit from)"
    )


def run(options: argparse.Namespace) -> int:
    project, action = load_project(options.config), options.action or own_action()
    root, kept = project.root, [project.settings_file] if project.settings_file else []
    found = survey(project, keep_settings=bool(kept))
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    files = {} if kept else {root / "rfckit.toml": settings_text(found)}
    notes = list(_findings(found)) if files else []
    workflow = top / ".github/workflows/rfckit.yml"
    if ours := [workflow] * os.path.lexists(workflow) or list(_workflows_with_rfckit(workflow.parent)):
        kept.append(ours[0])
    else:
        files[workflow] = workflow_text(found, action, root.relative_to(top).as_posix())
        notes += [f"in the workflow, replace {action} by your copy of rfckit"] * (action == UNKNOWN_ACTION)
        if project.settings_file != find_settings_file(root):
            notes.append("the Action reads only rfckit.toml or pyproject.toml, so move the settings there")
    create_files(files)
    for path in files:
        print(display_path(path))
    for note in (*(f"kept {display_path(path)}" for path in kept), *notes):
        print(f"rfckit: {harmless(note)}", file=sys.stderr)
    return 0


def _workflows_with_rfckit(folder: Path) -> Iterator[Path]:
    return (file for file in sorted(folder.glob("*.y*ml")) if file.is_file() and b"rfckit" in file.read_bytes())


def _findings(found: Survey) -> Iterator[str]:
    if found.unread:
        yield f"the settings take no account of {len(found.unread)} of the documents, such as {found.unread[0]}"
    yield f"found RFCs in {', '.join(found.folders)}" if found.folders else "found no RFC, so every document is checked"
    if not found.package:
        yield "the documents are about no package that it knows; name one in `package` to have their APIs checked"
    elif found.package != "paddle":
        yield f"the documents are about `{found.package}`, which has to be installed beside rfckit"
