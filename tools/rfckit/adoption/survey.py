"""What a repository holds, as far as the settings depend on it. Nothing in it is run."""

import contextlib
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rfckit.adoption.testing import CONFIGURATION, Testing, read_testing
from rfckit.analysis.analysis import Analysis
from rfckit.documents.discovery import document_kind, walk_files
from rfckit.documents.source import Source, read_source
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.profiles import load_profile
from rfckit.profiles.built_on import find_framework
from rfckit.project import Project

_SAMPLE = 12  # documents that are parsed in each folder
_LEAST_MENTIONS = 0.15  # the share of documents that must be mainly about a package, for the project to be
_HAN = re.compile("[\u4e00-\u9fff]")
_IMPORTS_NUMPY = re.compile(r"^(?:import|from) numpy\b", re.MULTILINE)
_TEST_EXTRAS = ("test", "tests", "testing")
_NOT_SHIPPED = {"test", "tests", "testing", "doc", "docs", "examples", "benchmarks", "scripts", "tools"}


class Survey(NamedTuple):
    folders: list[str]  # of the RFCs, from the root; empty if there are none
    package: str  # empty if the documents are about none
    own_package: str  # the one whose source is in the repository, if any
    framework: str  # that it is built on, or "python"
    has_arrays: bool  # it works on tensors or NumPy's arrays, which the laws are about
    extras: list[str]  # its optional dependencies for tests
    in_chinese: bool
    has_examples: bool
    testing: Testing
    unread: list[str]  # what is wrong with each document that could not be read


def survey(project: Project, *, keep_settings: bool) -> Survey:
    """With `keep_settings`, the project's package is taken as it is."""
    root = project.root
    files = list(walk_files(root, []))
    documents = [file for file in files if document_kind(file) in ("markdown", "rest")]
    folders = _rfc_folders(project, documents)
    chosen = (each for each in documents if not folders or any(map(each.is_relative_to, folders)))
    unread: list[str] = []
    texts = [source.text for source in _read(chosen, unread)]
    own = _own_package(root)
    package = project.settings.package if keep_settings else _subject(project, texts, own)
    extras = _project_table(root).get("optional-dependencies", ())
    framework = find_framework(own, root) if own else "python"
    code = _read(file for file in files if file.suffix == ".py" and own in file.relative_to(root).parts)
    return Survey(
        [folder.relative_to(root).as_posix() for folder in folders],
        package,
        own,
        framework,
        framework != "python" or any(_IMPORTS_NUMPY.search(source.text) for source in code),
        [name for name in _TEST_EXTRAS if name in extras],
        2 * sum(len(_HAN.findall(text)) > len(text) / 100 for text in texts) > len(texts),
        any(">>> " in text for text in texts),
        read_testing(list(_read(file for file in files if CONFIGURATION.fullmatch(file.name)))),
        unread,
    )


def _rfc_folders(project: Project, documents: Sequence[Path]) -> list[Path]:
    """The highest folders in which most documents are RFCs. The root counts only if RFCs lie straight in it."""
    by_folder = defaultdict(list)
    for document in documents:
        by_folder[document.parent].append(document)
    rfcs, others = defaultdict[Path, float](float), defaultdict[Path, float](float)
    for folder, inside in by_folder.items():
        sample = inside[:: -(-len(inside) // _SAMPLE)]
        verdicts = Counter(_is_an_rfc(source, project) for source in _read(sample))
        above = [each for each in (folder, *folder.parents) if project.root in each.parents]
        for each in above or [folder]:
            rfcs[each] += verdicts[True] * len(inside) / len(sample)
            others[each] += verdicts[False] * len(inside) / len(sample)
    found = {folder for folder, count in rfcs.items() if count and count >= others[folder]}
    return sorted(folder for folder in found if found.isdisjoint(folder.parents))


def _is_an_rfc(source: Source, project: Project) -> bool | None:
    """Whether it is headed as one. None for what stands beside RFCs too, such as a README or a template."""
    analysis = Analysis(source, project, DiskTree())
    try:
        if analysis.genre == "template" or source.path.stem.lower() in ("readme", "index"):
            return None
        facts = analysis.facts
        is_headed = bool(facts.number or facts.status or facts.authors or facts.date)
        return analysis.genre == "rfc" and is_headed
    except RfckitError:
        return None


def _subject(project: Project, texts: Sequence[str], own: str) -> str:
    """The repository's own package if a document uses it, else the one that enough documents are mainly about."""
    if own and any(re.search(rf"\b{own}\.\w|\b(?:import|from) {own}\b", text) for text in texts):
        return own
    known = map(load_profile, [project.profile.package, *project.profile.frameworks])
    profiles = [each for each in known if each.receiver or each.import_names]  # those that rfckit has a profile of
    packages = {name: each.package for each in profiles for name in (each.package, *each.import_names)}
    dotted = re.compile(rf"(?<![\w./-])({'|'.join(packages)})\.(?!org\b|com\b|cn\b)[A-Za-z_]")
    counts = (Counter(packages[name] for name in dotted.findall(text)) for text in texts)
    votes = Counter(count.most_common(1)[0][0] for count in counts if count)
    return next((name for name, count in votes.most_common(1) if count >= _LEAST_MENTIONS * len(texts)), own)


def _own_package(root: Path) -> str:
    """The package that `pip install .` would bring: the one named as the project is, or else the only one."""
    if not any((root / name).is_file() for name in ("pyproject.toml", "setup.py")):
        return ""
    found = {file.parent.name for home in (".", "src", "python") for file in (root / home).glob("*/__init__.py")}
    names = {name for name in found - _NOT_SHIPPED if name.isidentifier()}
    name = re.sub(r"\W", "_", str(_project_table(root).get("name"))).lower()
    return name if name in found else names.pop() if len(names) == 1 else ""


def _project_table(root: Path) -> dict[str, Any]:
    with contextlib.suppress(RfckitError, ValueError, KeyError, TypeError):
        return dict(tomllib.loads(read_source(root / "pyproject.toml").text)["project"])
    return {}


def _read(paths: Iterable[Path], errors: list[str] | None = None) -> Iterator[Source]:
    """Those that can be read. `errors` gets what is wrong with the others."""
    for path in paths:
        try:
            yield read_source(path)
        except RfckitError as error:
            if errors is not None:
                errors.append(str(error))
