"""Renders a reST RFC from the linter's own parse, in which no directive reads a file, runs code or passes HTML on."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import filterfalse

from docutils import nodes

from rfckit.documents.plain import role_text
from rfckit.documents.rest_directives import CODE, DECLARATIONS, DirectiveNode
from rfckit.documents.rest_parser import RestParse
from rfckit.documents.source import Source, Span
from rfckit.language import Text
from rfckit.site.markup.code import is_language, render_aside, render_code
from rfckit.site.markup.formulas import render_formula
from rfckit.site.markup.sanitise import Resolver
from rfckit.site.markup.slots import Slots, line_comment

# The HTML element for each kind of node that needs no more than that. Any other kind shows only its children.
_ELEMENTS = {
    "p": "paragraph attribution rubric",
    "em": "emphasis classifier",
    "strong": "strong",
    "blockquote": "block_quote",
    "ul": "bullet_list",
    "li": "list_item",
    "dl": "definition_list field_list option_list",
    "dt": "term field_name option_group",
    "dd": "definition field_body description",
    "div": "line_block line",
    "figure": "figure",
    "figcaption": "caption",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "tr": "row",
}
_TAGS = {kind: tag for tag, kinds in _ELEMENTS.items() for kind in kinds.split()}
_UNSHOWN = (nodes.comment, nodes.pending)
_OPTION = re.compile(r"\s*:[\w-]+:")
_OPTIONS_IN_EFFECT = ("alt", "target", "header-rows", "subtitle")  # of docutils' own directives
_FOR_THE_BUILD = frozenset(
    "highlight contents index sectnum meta default-role role currentmodule module py:currentmodule py:module "  # noqa: SIM905
    "testsetup testcleanup".split()
)
_WITHOUT_TITLE = ("only", "container", "doctest", "testcode")  # their argument is a condition, a class or a group
_ALERTS = {
    **dict.fromkeys(("tip", "hint"), "tip"),
    **dict.fromkeys(("warning", "attention", "deprecated"), "warning"),
    **dict.fromkeys(("caution", "danger", "error"), "caution"),
    **dict.fromkeys(("note", "seealso", "todo", "versionadded", "versionchanged"), "note"),
    "important": "important",
}
_LABELS = {
    "seealso": "See also",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version",
}
_NUMERALS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_VERBATIM_ROLES = ("code", "literal", "samp", "file", "kbd", "command")
_ROLE_TAGS = {
    "sub": "sub",
    "subscript": "sub",
    "sup": "sup",
    "superscript": "sup",
    "emphasis": "em",
    "strong": "strong",
}
_NUMBERED = {"pep": "https://peps.python.org/pep-{:0>4}/", "rfc": "https://www.rfc-editor.org/rfc/rfc{}"}
_TITLED = re.compile(r"(.+?)\s*<([^<>]+)>", re.DOTALL)  # `text <target>`
_LINKING_ROLES = ("ref", "doc", "term", *_NUMBERED)  # in any other, `Box<T>` without a space is all text
_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)'\]]")
_MOST_SUBSTITUTED = 200_000  # characters on a page, since each use repeats a substitution and they may nest


class RestRenderer:
    def __init__(
        self, source: Source, slots: Slots, links: Resolver, beside: Mapping[int, str], omit: Sequence[Span] = ()
    ) -> None:
        """`beside` holds trusted HTML to put under the code block that starts on each line."""
        parse = RestParse(source.text)
        parse.resolve_links()
        self.tree, self.lines, self.slots, self.links, self.beside = parse.tree, parse.lines, slots, links, beside
        self.omitted = {number for span in omit for number in source.lines_of(span)}
        self.fields: dict[int, str] = {}  # the value of each field that `body` left out, by its line
        self.title = ""  # the heading that `body` left out
        self.language = "python"  # of a block that names none, until a `highlight` directive says otherwise
        self._substituting: list[str] = []
        self._substituted = 0
        self._referred_to = {use["refname"] for use in self.tree.findall(nodes.substitution_reference)}
        for header in (node for node in self.tree.findall(nodes.field_list) if "rfc2822" in node["classes"]):
            starts = (number for number, line in enumerate(self.lines, 1) if line[:1].strip())
            for field, number in zip(header.children, starts, strict=False):
                field.line = number  # docutils notes no line in a PEP's header

    def body(self) -> str:
        """The page's body, still to be sanitised, without the title, fields and items that stand in `omit`."""
        return self.children(self.tree)

    def children(self, node: nodes.Node) -> str:
        return "".join(map(self.node, node.children))

    def node(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            text = escape(node.astext())
            return text if isinstance(node.parent, nodes.reference) else _URL.sub(r'<a href="\g<0>">\g<0></a>', text)
        if isinstance(node, nodes.field) and node.line in self.omitted:
            self._keep_field(node, node.line)
            return ""
        if isinstance(node, nodes.title) and node.line in self.omitted:
            self.title = self.children(node)
            return ""
        if isinstance(node, _UNSHOWN) or (isinstance(node, nodes.paragraph) and node.line in self.omitted):
            return ""
        anchors = "".join(
            f'<span id="{escape(name)}"></span>' for name in node["ids"] if not isinstance(node, nodes.section)
        )
        render = getattr(self, f"render_{type(node).__name__.lower()}", self._element)
        return anchors + str(render(node))

    def _keep_field(self, field: nodes.field, line: int) -> None:
        """A value of one line, such as `C. Wu`, is no list, whatever docutils makes of it."""
        if [len(block.children) for block in field[1].children if isinstance(block, nodes.enumerated_list)] != [1]:
            omitted, self.omitted = self.omitted, set()
            self.fields[line], self.omitted = self.children(field[1]), omitted

    def _element(self, node: nodes.Element) -> str:
        tag, content = _TAGS.get(type(node).__name__), self.children(node)
        if tag in ("li", "ul", "dl") and not content:  # all that it held is shown in the card
            return ""
        mark = self._mark(node.line) if isinstance(node, nodes.paragraph) else ""
        return f"<{tag}>{mark}{content}</{tag}>" if tag else content

    def _mark(self, line: int | None) -> str:
        return self.slots.hold(line_comment(line)) if line else ""

    def _code(self, code: str, language: str, line: int | None) -> str:
        evidence = self.beside.get(line or 0, "")
        return self._mark(line) + self.slots.hold(render_code(code + "\n", language) + evidence, f" {code} ")

    def _aside(self, *lines: str) -> str:
        written = "\n".join(filter(None, lines)).strip()
        return self.slots.hold(render_aside(written), f" {written} ") if written else ""

    def render_system_message(self, node: nodes.Element) -> str:
        """A block that docutils could not read, such as a table with a crooked border, is shown as it was written."""
        quoted = "\n".join(block.astext() for block in node.findall(nodes.literal_block))
        if node["level"] < 3 or not quoted:  # below an error, docutils renders the block all the same
            return ""
        self.links.warn(
            Text(
                f"line {node.get('line', 1)} is not valid reST, so its block is shown as plain text",
                f"第 {node.get('line', 1)} 行不是合法的 reST，所在的块按纯文本显示",
            )
        )
        return self._code(quoted, "", None)

    def render_title(self, node: nodes.Element) -> str:
        if not isinstance(node.parent, nodes.section):
            tag = "caption" if isinstance(node.parent, nodes.table) else "p"
            return f"<{tag}><strong>{self.children(node)}</strong></{tag}>"
        level = 0
        above: nodes.Element | None = node.parent
        while above is not None:
            level, above = level + isinstance(above, nodes.section), above.parent
        ids, tag = [escape(name) for name in node.parent["ids"]], f"h{min(level, 6)}"
        labels = "".join(f'<span id="{name}"></span>' for name in ids[1:])
        mark = self._mark(node.line and node.line - 1)
        return f'<{tag} id="{ids[0]}">{mark}{labels}{self.children(node)}</{tag}>'

    def render_literal_block(self, node: nodes.Element) -> str:
        return self._code(node.astext(), self.language, node.line)

    def render_doctest_block(self, node: nodes.Element) -> str:
        text, line = node.astext(), node.line or 1
        if not self.lines[line - 1].rstrip().endswith(text.partition("\n")[0]):  # docutils 0.21 gives the last line
            line -= text.count("\n")
        return self._code(text, "pycon", line)

    def render_enumerated_list(self, node: nodes.Element) -> str:
        numerals = _NUMERALS.get(node["enumtype"], "1")
        return f'<ol start="{node.get("start", 1)}" type="{numerals}">{self.children(node)}</ol>'

    def render_option_argument(self, node: nodes.Element) -> str:
        return escape(node.astext())  # with the space or `=` before it

    def render_entry(self, node: nodes.Element) -> str:
        tag = "th" if isinstance(node.parent.parent, nodes.thead) else "td"
        spans = f'colspan="{node.get("morecols", 0) + 1}" rowspan="{node.get("morerows", 0) + 1}"'
        return f"<{tag} {spans}>{self.children(node)}</{tag}>"

    def render_transition(self, node: nodes.Element) -> str:
        return "<hr>"

    def render_image(self, node: nodes.Element) -> str:
        return f'<img src="{escape(node["uri"])}" alt="{escape(node.get("alt", ""))}">'

    def render_reference(self, node: nodes.Element) -> str:
        address = node.get("refuri") or (f"#{node['refid']}" if "refid" in node else "")
        return f'<a href="{escape(address)}">{self.children(node)}</a>' if address else self.children(node)

    def render_footnote_reference(self, node: nodes.Element) -> str:
        return f"<sup>[{self.render_reference(node)}]</sup>"

    render_citation_reference = render_footnote_reference

    def render_label(self, node: nodes.Element) -> str:
        return f"<strong>[{self.children(node)}]</strong>"

    def render_substitution_definition(self, node: nodes.Element) -> str:
        """Nothing, if the references to it show all that it holds."""
        options = (line.split(":")[1] for line in node.rawsource.split("\n") if _OPTION.match(line))
        is_expanded = node.astext() or node.next_node(nodes.image)
        is_shown = is_expanded and self._referred_to & {*node["names"]} and {*options} <= {*_OPTIONS_IN_EFFECT}
        return "" if is_shown else self._aside(node.rawsource)

    def render_substitution_reference(self, node: nodes.Element) -> str:
        definition = self.tree.substitution_defs.get(node["refname"])
        if definition is None or node["refname"] in self._substituting or len(self._substituting) > 10:
            return escape(node.astext())
        self._substituted += len(definition.rawsource)
        if self._substituted > _MOST_SUBSTITUTED:
            self.links.warn(
                Text(
                    f"more than the limit of {_MOST_SUBSTITUTED:,} characters are substituted",
                    f"替换的字符数超过了 {_MOST_SUBSTITUTED:,} 的上限",
                )
            )
            return escape(node.astext())
        self._substituting.append(node["refname"])
        shown = self.children(definition)
        self._substituting.pop()
        return shown or escape(node.astext())

    def render_literal(self, node: nodes.Element) -> str:
        """Code, or a role. An unknown role shows its text as code."""
        role, text = node.get("role"), node.astext()
        may_link = role in _LINKING_ROLES or (role and role not in _VERBATIM_ROLES and re.search(r"\s<", text))
        titled = _TITLED.fullmatch(text) if may_link else None
        label, target = titled.groups() if titled else (role_text(role, text), text)
        if role == "math":
            return self.slots.hold(render_formula(node.rawsource.split("`")[1], display=False), text)
        if role in _NUMBERED and (number := target.partition("#")[0]).isdigit():
            label = label if titled else f"{role.upper()} {number}"
            return (
                f'<a href="{_NUMBERED[role].format(number)}{escape(target.removeprefix(number))}">{escape(label)}</a>'
            )
        if role == "ref" and (anchor := self.tree.nameids.get(nodes.fully_normalize_name(target))):
            if not titled and isinstance(section := self.tree.ids.get(anchor), nodes.section):
                label = section[0].astext()
            return f'<a href="#{escape(anchor)}">{escape(label)}</a>'
        if role == "doc":
            return f'<a href="{escape(target)}.rst">{escape(label)}</a>'
        tag = "span" if role in ("ref", "term") else _ROLE_TAGS.get(role, "code")
        return f"<{tag}>{escape(label.lstrip('~!') if role and role not in _VERBATIM_ROLES else label)}</{tag}>"

    def render_directivenode(self, node: DirectiveNode) -> str:
        """One that is not run, such as `include` or `raw`, is shown as it was written. So are unused options."""
        name, argument, options = node["name"], " ".join(node["argument"]), dict(node["options"])
        if name == "highlight":
            self.language = "".join(node["content"][:1]).strip().lower()
        if name in _FOR_THE_BUILD:
            is_spent = name == "highlight" and len(node["content"]) == 1 and is_language(self.language)
            return self._aside(node.rawsource) if (argument or options or node["content"]) and not is_spent else ""
        caption = f"<p>{escape(options.pop('caption'))}</p>" if "caption" in options else ""
        if (content := self._content(node, name, argument)) is None:
            return self._code(node.rawsource.rstrip(), "", node.line)
        is_unused = argument and (name in _WITHOUT_TITLE or (name in CODE and not is_language(argument.lower())))
        unused = [f".. {name}:: {argument}"] if is_unused else []
        unused += (
            f":{option}: {_as_text(value)}"
            for option, value in options.items()
            if option not in _OPTIONS_IN_EFFECT or not node["is_standard"]
        )
        return self._aside(*unused) + caption + content

    def _content(self, node: DirectiveNode, name: str, argument: str) -> str | None:
        if name in CODE:
            return self._code("\n".join(node["content"]), node.language or self.language, node.line)
        if name == "math":
            tex = "\n".join(filterfalse(_OPTION.match, node["content"]))
            options = self._aside(*filter(_OPTION.match, node["content"]))
            return options + self.slots.hold(render_formula(tex, display=True), " ")
        if name in DECLARATIONS:
            term = f"<dt>{self._mark(node.line)}<code>{escape(argument)}</code></dt>"
            return f"<dl>{term}<dd>{self.children(node)}</dd></dl>"
        if name in _ALERTS:
            label = f"{_LABELS.get(name, name.capitalize())} {argument}".strip()
            title = f'<p class="markdown-alert-title">{escape(label)}</p>'
            return f'<div class="markdown-alert markdown-alert-{_ALERTS[name]}">{title}{self.children(node)}</div>'
        if name in ("tab", "tab-item", "tabs", "tab-set") and argument:
            return f"<p><strong>{escape(argument)}</strong></p>{self.children(node)}"
        return self.children(node) or None


def _as_text(value: object) -> str:
    """An option's value, which docutils has made a list, a number or, for a flag, None."""
    return " ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
