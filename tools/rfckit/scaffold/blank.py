"""Writes a built-in template out as Markdown. The files in rfcs/templates are its output."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from rfckit.findings import Language, Text
from rfckit.profiles import Profile
from rfckit.profiles.templates import Label, Template

_DEFAULTS = {"version": "V1.0", "base": "develop"}


def said(label: Label, language: Language) -> str:
    return label.zh if language == "zh" else label.en


def todo(text: Text, language: Language) -> str:
    return f"TODO：{text.zh}" if language == "zh" else f"TODO: {text.en}"


def blank_template(name: str, language: Language, profile: Profile) -> str:
    kit = profile.templates
    template = kit.templates[name]
    header, *rows = (
        f"| {said(kit.rows[field], language)} | {_DEFAULTS.get(field, 'TODO')} |" for field in template.rows
    )
    title = todo(Text(f"the title of this {template.name.en} RFC", f"{template.name.zh}文档的标题"), language)
    return (
        "\n\n".join([f"# {title}", "\n".join([header, "|---|---|", *rows]), *_sections(template, language, profile)])
        + "\n"
    )


def _sections(template: Template, language: Language, profile: Profile) -> Iterator[str]:
    guidance = tomllib.loads(Path(__file__).with_name("guidance.toml").read_text("utf-8"))
    parts = {key: profile.templates.parts[key] for key in template.parts}
    numerals, number = profile.vocabulary.words("numbering.numeral", "zh"), 0
    for key, part in parts.items():
        title = said(part, language)
        if part.parent is None and not part.optional:
            number += 1
            title = f"{numerals[number - 1]}、{title}" if language == "zh" else f"{number}. {title}"
        yield f"### {title}" if part.parent else f"## {title}"
        if key in guidance and not any(other.parent == key for other in parts.values()):
            yield todo(Text(**guidance[key]), language)
