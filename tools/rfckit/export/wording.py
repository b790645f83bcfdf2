"""An API's texts in one language: each from the first source that has it in that language, or else a marked gap."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from rfckit.export.rest import IDEOGRAPH
from rfckit.export.statements import Statements
from rfckit.findings import Language, Text
from rfckit.profiles import Profile
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import last_part

_MARKUP = re.compile(r"``.*?``|:\w+:`.*?`|\A\.\. math::.*", re.DOTALL)
_NAME_PARAMETER = Text(
    "For details, please refer to :ref:`api_guide_Name`. Generally, no setting is required.",
    "具体用法请参见 :ref:`api_guide_Name`，一般无需设置。",
)


@dataclass(frozen=True)
class Wording:
    api: str
    language: Language
    own: list[Statements]  # of the API itself, the preferred source first
    kin: list[Statements]  # of the RFC's other APIs, which may explain a parameter of the same name
    profile: Profile

    def description(self) -> list[str]:
        """Paragraphs and formulas, from the source that says most. A gap keeps the formulas, which need no language."""
        stated = sorted((each.description for each in self.own), key=lambda parts: -len("".join(parts)))
        written = [
            each for each in (*stated, *(each.goals for each in self.own)) if each and not self._is_unwritten(each)
        ]
        if found := next((each for each in written if self._language_of(each) == self.language), None):
            return found
        name = last_part(self.api)
        formulas = next(filter(None, ([part for part in each if part.startswith(".. math::")] for each in written)), [])
        texts = (each[0] for each in written if "\n\n" not in each[0])
        return [self._gap(Text(f"say what ``{name}`` does.", f"说明 ``{name}`` 的功能。"), texts), *formulas]

    def returns(self, *, from_kin: bool = False) -> str:
        sources = [*self.own, *self.kin] if from_kin else self.own
        return self._chosen([each.returns for each in sources], Text("say what it returns.", "说明返回值。"))

    def parameter(self, param: Parameter) -> tuple[str, str]:
        """Its type, and its description, which states its default."""
        sources, word = [*self.own, *self.kin], self.profile.vocabulary.regex("<parameters.default>")
        text = self._chosen([each.params.get(param.name, "") for each in sources], Text("describe it.", "说明此参数。"))
        if param.name == self.profile.trailing_name:
            text = _NAME_PARAMETER.in_language(self.language)
        if param.default is not None and not word.search(text):
            default = param.default if re.fullmatch(r"[\w.-]*[^_]", param.default) else f"``{param.default}``"
            ended = text if text.endswith((".", "。")) else text + Text(".", "。").in_language(self.language)
            text = ended + Text(f" Default: {default}.", f"默认值为 {default}。").in_language(self.language)
        types = [*(each.types.get(param.name, "") for each in sources), *_evident_types(param, self.profile)]
        kind = next((each for each in types if each and (self.language == "zh" or not IDEOGRAPH.search(each))), GAP)
        optional = Text(", optional", "，可选").in_language(self.language) if param.default is not None else ""
        return re.sub(r"(?<![\w\]])[|*`]", r"\\\g<0>", re.sub(r"\s*\|\s*", "|", kind)) + optional, text

    def sections(self) -> dict[str, str]:
        """A docstring's further sections, such as Raises. One in the other language is a gap."""
        found = {title: body for each in self.own for title, body in each.sections.items()}
        return {
            title: body
            if ">>>" in body or self._language_of([title, body]) == self.language
            else self._gap(Text("write it.", "请补充。"), [body])
            for title, body in found.items()
        }

    def _chosen(self, texts: list[str], request: Text) -> str:
        written = [text for text in texts if text and not self._is_unwritten([text])]
        fitting = (text for text in written if self._language_of([text]) in (self.language, None))
        return next(fitting, None) or self._gap(request, written)

    def _gap(self, request: Text, in_other_language: Iterable[str]) -> str:
        """With the text to translate, if there is one."""
        original = " ".join(next(iter(in_other_language), "").split())
        request = Text(f"translate: {original}", f"请翻译：{original}") if original else request
        return f"{GAP}: {request.in_language(self.language)}"

    def _is_unwritten(self, parts: list[str]) -> bool:
        return any(
            self.profile.vocabulary.regex(r"(?:<template.todo>|<template.todo-alone>$)(?![A-Za-z])").match(part)
            for part in parts
        )

    @staticmethod
    def _language_of(parts: list[str]) -> Language | None:
        """None for what has no words, such as a formula or a type's name."""
        words = " ".join(_MARKUP.sub("", part) for part in parts)
        if IDEOGRAPH.search(words):
            return "zh"
        return None if not re.search("[A-Za-z]", words) or re.fullmatch(r"[A-Z]\w*", " ".join(parts)) else "en"


def _evident_types(param: Parameter, profile: Profile) -> list[str]:
    """What the signature says: an annotation, the type of a literal default, or a name that only tensors have."""
    if param.name == profile.trailing_name:
        return ["str|None"]
    try:
        value = ast.literal_eval(param.default or "None")
    except (ValueError, SyntaxError):
        value = None
    tensor = last_part(profile.receiver or "") if param.name in profile.inputs else ""
    return [param.annotation or "", "" if value is None else type(value).__name__, tensor]
