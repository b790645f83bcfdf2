"""Finds PaddleRec training configs, in a YAML file or among a document's code blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rfckit.documents.model import Code, Document
from rfckit.documents.yaml_model import Mapping, Node, Scalar, Sequence, YamlFault
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context

# The top-level keys of the three layouts, and what each holds.
_SECTIONS: dict[str, type[Node] | tuple[type[Node], ...]] = {
    "workspace": Scalar,
    "dataset": Sequence,
    "hyper_parameters": Mapping,
    "runner": (Mapping, Sequence),
    "phase": Sequence,
    "executor": Sequence,
}
_SECTION = re.compile(rf"""^([ \t]*)["']?({"|".join(_SECTIONS)})["']?[ \t]*[:：]""", re.MULTILINE)
# Keys that mark a config even where it shows one section alone.
_TELLING = {"hyper_parameters": {"optimizer", "fc_sizes", "fc_acts"}, "runner": {"train_data_dir", "train_reader_path"}}
_ELISION = lazy_pattern(r"\.\.\.|…")


class TrainingConfig(NamedTuple):
    root: Mapping
    whole: bool  # a file; a code block may show only a part, so what it lacks is no fault
    fault: YamlFault | None = None  # if it is not YAML; `root` is then empty


def read_configs(context: Context) -> list[TrainingConfig]:
    """The document's configs. A project with no package has none."""
    document = context.document
    blocks = (block for block in document.blocks if isinstance(block, Code) and context.project.profile.package)
    likely = (block for block in blocks if block.language in ("yaml", "yml", "") and _SECTION.search(block.body.text))
    return [config for block in likely for config in _configs_in(block, document)]


def _configs_in(code: Code, document: Document) -> Iterator[TrainingConfig]:
    sections = _outermost_sections(code.body.text)
    if len(sections) < 2 and not sections & _TELLING.keys():
        return
    from rfckit.documents.yaml_parser import parse_yaml  # most RFCs hold no config, and need not wait for PyYAML

    whole = document.kind == "yaml"
    parsed = parse_yaml(document.source, code.body)
    if not isinstance(parsed, YamlFault):
        yield from (TrainingConfig(root, whole) for root in parsed if isinstance(root, Mapping) and _is_config(root))
    elif "hyper_parameters" in sections and (whole or (code.language and not _ELISION.search(code.body.text))):
        yield TrainingConfig(Mapping(), False, parsed)


def _outermost_sections(text: str) -> set[str]:
    found = _SECTION.findall(text)
    margin = min(len(indentation) for indentation, _ in found)
    return {name for indentation, name in found if len(indentation) == margin}


def _is_config(root: Mapping) -> bool:
    sections = {name for name, shape in _SECTIONS.items() if isinstance(root.get(name), shape)}
    if len(sections) > 1 and sections & {"hyper_parameters", "dataset", "phase"}:
        return True
    parts = ((root.get(name), keys) for name, keys in _TELLING.items())
    return any(isinstance(part, Mapping) and keys & part.pairs.keys() for part, keys in parts)
