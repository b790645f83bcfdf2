"""Look at the repository, and write the settings and the GitHub workflow that fit it.

It prints the files that it wrote. Settings or a workflow that are there already are kept.

Example:
  rfckit init --action OWNER/rfckit@COMMIT
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from rfckit.adoption.files import UNKNOWN_ACTION, own_action, settings_text, workflow_text
from rfckit.adoption.survey import Survey, survey
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.language import Text
from rfckit.profiles import load_profile
from rfckit.project import Project, load_project, repository_top
from rfckit.reports.terminal import tell
from rfckit.saved.writing import create_files
from rfckit.settings import Settings, find_settings_file

_MOVE_SETTINGS = Text(
    "the Action reads only rfckit.toml or pyproject.toml, so move the settings there",
    "Action 只读取 rfckit.toml 或 pyproject.toml，请把设置移到其中",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--action", metavar="OWNER/REPO@REF", help="rfckit's Action (default: where pip installed rfckit from)"
    )


def run(options: argparse.Namespace) -> int:
    project, action = _project_in_repository(options.config), options.action or own_action()
    root, kept = project.root, [project.settings_file] if project.settings_file else []
    found, top = survey(project, keep_settings=bool(kept)), repository_top(root) or root
    files = {} if kept else {root / "rfckit.toml": settings_text(found)}
    notes = list(_findings(found)) if files else []
    workflow = top / ".github/workflows/rfckit.yml"
    if ours := [workflow] * os.path.lexists(workflow) or list(_workflows_with_rfckit(workflow.parent)):
        kept.append(ours[0])
    else:
        files[workflow] = workflow_text(found, action, root.relative_to(top).as_posix())
        if action == UNKNOWN_ACTION:
            notes.append(
                Text(
                    f"in the workflow, replace {action} by your copy of rfckit",
                    f"请在工作流中把 {action} 换成你的 rfckit 仓库",
                )
            )
        if project.settings_file != find_settings_file(root):
            notes.append(_MOVE_SETTINGS)
    if outside := [path for path in files if not path.resolve().is_relative_to(top.resolve())]:
        raise RfckitError(
            f"{display_path(outside[0])}: a link leads it out of the repository; nothing was written",
            f"{display_path(outside[0])}: 有链接把它指向仓库之外；没有写入任何文件",
        )
    create_files(files)
    for path in files:
        print(display_path(path))
    tell(*(Text(f"kept {name}", f"保留了 {name}") for name in map(display_path, kept)), *notes)
    return 0


def _project_in_repository(settings_file: Path | None) -> Project:
    """Settings above the repository are another project's, and the workflow would not see them."""
    here, top = Path.cwd(), repository_top(Path.cwd())
    file = settings_file or find_settings_file(here)
    if file is None or top is None or file.absolute().parent.resolve().is_relative_to(top):
        return load_project(file)
    if settings_file:
        raise RfckitError(
            f"{settings_file}: lies outside the repository, where the workflow cannot read it",
            f"{settings_file}: 位于仓库之外，工作流无法读取",
        )
    return Project(here, None, Settings(), load_profile(Settings().package))


def _workflows_with_rfckit(folder: Path) -> Iterator[Path]:
    return (file for file in sorted(folder.glob("*.y*ml")) if file.is_file() and b"rfckit" in file.read_bytes())


def _findings(found: Survey) -> Iterator[Text]:
    if found.unread:
        yield Text(
            f"the settings take no account of {len(found.unread)} of the documents, such as {found.unread[0]}",
            f"生成设置时有 {len(found.unread)} 个文档未能读取，例如 {found.unread[0]}",
        )
    if folders := ", ".join(found.folders):
        yield Text(f"found RFCs in {folders}", f"在 {folders} 中找到了 RFC")
    else:
        yield Text("found no RFC, so every document is checked", "没有找到 RFC，因此检查所有文档")
    if lost := ", ".join(found.testing.lost):
        yield Text(
            f"could not carry over how examples are set up at {lost}; put what they need in `doctest.setup`",
            f"无法迁移 {lost} 处的示例准备代码；请把示例所需的内容写入 `doctest.setup`",
        )
    if not found.package:
        yield Text(
            "the documents are about no package that it knows; name one in `package` to have their APIs checked",
            "无法确定文档涉及哪个包；如需检查其中的 API，请在 `package` 中指定",
        )
    elif found.package not in ("paddle", found.own_package):
        yield Text(
            f"the documents are about `{found.package}`, which has to be installed beside rfckit",
            f"文档涉及 `{found.package}`，需要把它与 rfckit 安装在同一环境中",
        )
