"""From a subject to the files of a new RFC."""

import datetime
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from rfckit.api.store import load_catalogue
from rfckit.documents.source import Source, read_source
from rfckit.errors import RfckitError
from rfckit.findings import Language, Text
from rfckit.project import Project
from rfckit.scaffold.blank import blank_template
from rfckit.scaffold.family import plan_family
from rfckit.scaffold.filling import filled
from rfckit.scaffold.like import counterpart_to_follow, subject_like
from rfckit.scaffold.reference import reference_module
from rfckit.scaffold.sections import existing_note, rfc_sections

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|\b_|_\b")
_TOPIC = re.compile(r"\w[\w .-]*")


class Request(NamedTuple):
    subject: str  # an API, or a topic for a template that is not about one
    template: str | None
    language: Language
    author: str | None
    date: datetime.date
    folder: Path | None
    in_place: bool = False
    like: str | None = None  # the counterpart to start from


class NewRfc(NamedTuple):
    files: dict[Path, str]  # the text of each, the RFC first
    notes: list[str]  # for the author


def plan_rfc(request: Request, project: Project) -> NewRfc:
    name, template = _template(request, project)
    language, subject = request.language, request.subject.strip()
    author = _MARKUP.sub(r"\\\g<0>", " ".join((request.author or _git_user()).split()))
    rows = {"date": request.date.isoformat(), "author": author or "TODO"}
    about_api = name == "api" or (name is None and subject.startswith(f"{project.profile.package}."))
    folder = request.folder or _usual_folder(project, about_api)
    additions, others, notes = {}, {}, []
    if about_api:
        family = plan_family(subject, project.profile, load_catalogue(project), in_place=request.in_place)
        like = counterpart_to_follow(request.like, family.main.name) if request.like else None
        if like and "(" not in subject and not family.main.shipped:
            family = plan_family(
                subject_like(family, like), family.profile, family.catalogue, in_place=request.in_place
            )
        subject, stem, module = family.main.name, f"api_design_for_{family.main.last}", family.file_name
        rows |= {"api": ", ".join(each.name for each in family.members), "reference": f"[{module}]({module})"}
        additions = rfc_sections(family, language, like)
        others[folder / module] = reference_module(family, language)
        notes = [note.in_language(request.language)] if (note := existing_note(family)) else []
    elif request.in_place or request.like:
        raise RfckitError(
            f"{'--like' if request.like else '--inplace'} is for an API, so it needs a template for one",
            f"{'--like' if request.like else '--inplace'} 用于 API，因此需要 API 模板",
        )
    elif _TOPIC.fullmatch(subject):
        words = re.sub(r"[ .]+", "_", subject.removeprefix(f"{project.profile.package}."))
        stem = f"{words}_op_optimization" if name == "performance" else f"design_for_{words}"
    else:
        raise RfckitError(
            f"`{subject}` cannot be part of a file's name; use letters, digits, spaces, `_` and `-`",
            f"`{subject}` 不能用作文件名；请只使用文字、数字、空格、`_` 和 `-`",
        )
    file_name = f"{request.date:%Y%m%d}_{stem}.md"
    title = Text(f"{subject} design document", f"{subject} 设计文档").in_language(language)
    rows |= {"task": subject, "filename": file_name}
    text = filled(template, title, rows, additions, language, project.profile)
    return NewRfc({folder / file_name: text, **others}, notes)


def _template(request: Request, project: Project) -> tuple[str | None, Source]:
    """A built-in template with its name, or one of the project's own without."""
    own = {Path(path).stem: project.root / path for path in project.settings.templates}
    name = request.template or next(iter(own), "api" if project.profile.package else "design")
    if name == "api" and name not in own and not project.profile.package:
        raise RfckitError(
            "the template `api` needs the setting `package`, which is empty; try --template design",
            "模板 `api` 需要设置 `package`，而它为空；可改用 --template design",
        )
    if name in own:
        return None, read_source(own[name])
    if name not in project.profile.templates.templates:
        raise RfckitError(
            f"unknown template `{name}`; choose from {', '.join([*own, *project.profile.templates.templates])}",
            f"未知的模板 `{name}`；可选 {'、'.join([*own, *project.profile.templates.templates])}",
        )
    return name, Source(Path(name), blank_template(name, request.language, project.profile))


def _usual_folder(project: Project, about_api: bool) -> Path:
    """Paddle keeps its RFCs in rfcs, and those for APIs in rfcs/APIs."""
    folder = project.root / next(iter(project.settings.paths), ".")
    folder = folder.parent if folder.is_file() else folder
    for inner in ("rfcs", "APIs") if about_api else ("rfcs",):
        if (folder / inner).is_dir():
            folder /= inner
    return folder


def _git_user() -> str:
    try:
        done = subprocess.run(["git", "config", "user.name"], capture_output=True, encoding="utf-8", errors="replace")
    except OSError:
        return ""
    return done.stdout
