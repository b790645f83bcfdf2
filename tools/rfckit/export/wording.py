"""An API's texts in one language: each from the first source that has it in that language, or else a marked gap."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from rfckit.export.rest import IDEOGRAPH, hanging
from rfckit.export.statements import Statements, is_filler, joined
from rfckit.findings import Language, Text
from rfckit.profiles import Profile
from rfckit.profiles.templates import GAP
from rfckit.signatures.annotations import evident_type
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import last_part

_MARKUP = re.compile(rf"``.*?``|:\w+:`.*?`|\.\. (?:math|code-block)::.*(?:\n+ .*)*|\({re.escape(GAP)}[^)]*\)")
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

    def description(self) -> str:
        """What the API does, by the descriptions in this language or else by the goals; and then the remarks.

        A formula needs no language, so one that only another text has is added.
        """
        stated, goals, remarks = (self._written(attrgetter(name)) for name in ("description", "goals", "remarks"))
        parts, more = self._fitting(stated) or self._fitting(goals), self._fitting(remarks)
        if not parts:
            name = last_part(self.api)
            request = Text(f"say what ``{name}`` does.", f"说明 ``{name}`` 的功能。")
            parts = [self._gap(request, (joined(*parts) for parts in stated or goals))]
            more = [self._chosen([joined(*texts) for texts in remarks], request)] if remarks else []
        elif not self._fitting(stated) and sum(map(len, stated)) > 1:  # the goals stand in only for a summary
            parts.append(self._gap(Text("", ""), (joined(*parts) for parts in stated)))
        if not any(".. math::" in part for part in parts + more):
            parts += (part for parts in stated + goals + remarks for part in parts if part.startswith(".. math::"))
        return joined(*dict.fromkeys(parts + more))

    def summary(self) -> str:
        """The description's first sentence, without what leads on to a formula or a list."""
        first, vocabulary = re.split("[。\n]", self.description())[0], self.profile.vocabulary
        if GAP in first or vocabulary.regex("<export.premise>").match(first):
            return self._gap(Text("say in a sentence what it does", "用一句话说明其功能"), ())
        return vocabulary.regex("，[^，]{,12}(?:[：:]|<export.open-end>)$|[：:，,；; ]+$").sub("", first)

    def remarks(self) -> str:
        """What is said of an in-place form, beyond that it is one, which Paddle words itself."""
        said = (source.description + source.remarks for source in self.own)
        texts = [joined(*(part for part in parts if not is_filler(part, self.profile.vocabulary))) for parts in said]
        return self._chosen(texts, Text("", "")) if any(texts) else ""

    def returns(self, sources: Sequence[Statements]) -> str:
        return self._chosen([source.returns for source in sources], Text("say what it returns.", "说明返回值。"))

    def shape(self) -> str:
        """Empty if no source has such a section."""
        texts = [source.shape for source in self.own if source.shape]
        return self._chosen(texts, Text("give the shapes.", "说明形状。")) if texts else ""

    def type_of(self, param: Parameter) -> str:
        """Empty if nothing tells it."""
        stated = (source.types.get(param.name, "") for source in (*self.own, *self.kin))
        types = [*stated, evident_type(param, self.profile)]
        return next((kind for kind in types if kind and (self.language == "zh" or not IDEOGRAPH.search(kind))), "")

    def parameter(self, param: Parameter, aliases: Sequence[str] = ()) -> tuple[str, str]:
        """Its type, and its description, which states its default and its aliases."""
        sources, word = [*self.own, *self.kin], self.profile.vocabulary.regex("<parameters.default>")
        texts = [source.params.get(param.name, "") for source in sources]
        text = self._chosen(texts, Text("describe it.", "说明此参数。"))
        if param.name == self.profile.trailing_name and text.startswith(GAP):  # its usual words need no translation
            text = _NAME_PARAMETER.in_language(self.language)
        elif param.name == self.profile.trailing_name and "api_guide_Name" not in text.replace("\\", ""):
            text = self._with_sentence(text, _NAME_PARAMETER)
        if param.default is not None and not word.search(text):
            default = param.default if re.fullmatch(r"[\w.-]*[^_]", param.default) else f"``{param.default}``"
            text = self._with_sentence(text, Text(f"Default: {default}.", f"默认值为 {default}。"))
        if unsaid := ", ".join(f"``{alias}``" for alias in aliases if f"``{alias}``" not in text):
            text = self._with_sentence(text, Text(f"Alias: {unsaid}.", f"别名 {unsaid}。"))
        kind = self.type_of(param) or ("Any" if param.stars else GAP)
        optional = Text(", optional", "，可选").in_language(self.language) if param.default is not None else ""
        return re.sub(r"(?<![\w\]])[|*`]", r"\\\g<0>", re.sub(r"\s*\|\s*", "|", kind)) + optional, text

    def sections(self) -> Iterator[tuple[str, str]]:
        """A docstring's further sections, such as Raises. One in the other language is a gap."""
        for title, body in (section for source in self.own for section in source.sections):
            yield title, self._chosen([body], Text("write it.", "请补充。"))

    def _written(self, parts_of: Callable[[Statements], list[str]]) -> list[list[str]]:
        return [parts for parts in map(parts_of, self.own) if not self._is_unwritten(parts)]

    def _fitting(self, texts: list[list[str]]) -> list[str]:
        return [part for parts in texts if self._language_of(parts) == self.language for part in parts]

    def _with_sentence(self, text: str, sentence: Text) -> str:
        if "\n" in text:
            return joined(text, sentence.in_language(self.language))
        stop = "" if text.endswith((".", "。")) else Text(".", "。").in_language(self.language)
        return text + stop + " " * (self.language == "en") + sentence.in_language(self.language)

    def _chosen(self, texts: list[str], request: Text) -> str:
        written = [text for text in texts if text and not self._is_unwritten([text])]
        fitting = (text for text in written if self._language_of([text]) in (self.language, None))
        return next(fitting, None) or self._gap(request, written)

    def _gap(self, request: Text, in_other_language: Iterable[str]) -> str:
        """With all of the text to translate, if there is one."""
        if original := next(iter(in_other_language), ""):
            return hanging(f"{GAP}: {Text('translate: ', '请翻译：').in_language(self.language)}", original, "")
        return f"{GAP}: {request.in_language(self.language)}"

    def _is_unwritten(self, parts: list[str]) -> bool:
        """Whether all of it is the author's placeholders. One among written parts stays, as does a gap of ours."""
        todo = self.profile.vocabulary.regex(r"(?:<template.todo>|<template.todo-alone>$)(?![A-Za-z])")
        return all(todo.match(part) and not part.startswith(GAP) for part in parts)

    @staticmethod
    def _language_of(parts: list[str]) -> Language | None:
        """None for what has no words, such as a formula or a type's name."""
        words = " ".join(_MARKUP.sub("", part) for part in parts)
        if IDEOGRAPH.search(words):
            return "zh"
        return None if not re.search("[A-Za-z]", words) or re.fullmatch(r"[A-Z]\w*", " ".join(parts)) else "en"
