"""What one source, an RFC or a docstring, says of an API. All of it is reST, in whichever language it was written."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import ParameterList, Signature
from rfckit.documents.model import Block, Code, Heading, Html, Paragraph
from rfckit.export.rest import formula_as_rest, on_one_line, paragraph_as_rest
from rfckit.profiles.vocabulary import Vocabulary

# The type in brackets, which may hold brackets itself, and then the separator.
_ENTRY = re.compile(
    r"\s*(?:[:：-]?\s*[(（](?P<type>(?:[^()（）]|\([^()]*\))*)[)）](?:`(?=\s*[:：–—－-]))?)?(?:[\s*]*[:：–—－-]+)?\s*",
    re.DOTALL,
)
_SENTENCE = re.compile(r".+?(?:。|\.(?=\s)|\Z)\s*", re.DOTALL)
_SECTION_TITLE = re.compile(r"^([A-Z][A-Za-z ]{2,20}|[\u4e00-\u9fff]{2,4})(?:[:：] *$|\n-{3,} *$)", re.MULTILINE)


@dataclass
class Statements:
    description: list[str] = field(default_factory=list)  # paragraphs and formulas
    goals: list[str] = field(default_factory=list)  # what stands in for a description that no source has
    params: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    returns: str = ""
    sections: dict[str, str] = field(default_factory=dict)  # a docstring's others, such as Raises, by title


def stated_in_rfc(analysis: Analysis, api: str) -> Statements:
    """The description is the prose under the API's signature."""
    proposal, vocabulary = analysis.proposal, analysis.project.profile.vocabulary
    # Another API's list may explain what this one's leaves out, so it is read first and then overridden.
    lists = sorted(proposal.parameter_lists, key=lambda each: any(own.api == api for own in each.signatures))
    as_rest = paragraph_as_rest if analysis.document.kind == "markdown" else on_one_line
    statements = _listed(lists, as_rest, vocabulary)
    signature = next((each for each in proposal.proposes if each.api == api), None)
    following = _blocks_after(signature, analysis) if signature else []
    statements.description = list(_prose(_introduction(following, analysis), as_rest))
    statements.goals = list(_goals(analysis, as_rest))
    statements.returns = as_rest(next(_returns(following, vocabulary), ""))
    return statements


def stated_in_docstring(docstring: str, lists: Sequence[ParameterList], vocabulary: Vocabulary) -> Statements:
    """`docstring` is without its indentation, and `lists` are its parameters as the analysis has read them."""
    statements = _listed(lists, on_one_line, vocabulary)
    opening, *rest = _SECTION_TITLE.split(docstring)
    statements.description = [each.strip("\n") for each in re.split(r"\n\n+(?=\S)", opening) if each.strip()]
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        if vocabulary.regex("<export.returns>").fullmatch(title):
            statements.returns = on_one_line(body)
        elif not vocabulary.regex("<parameters.heading>").fullmatch(title):
            statements.sections[title] = body.strip("\n")
    return statements


def _listed(lists: Iterable[ParameterList], as_rest: Callable[[str], str], vocabulary: Vocabulary) -> Statements:
    statements, optional = Statements(), vocabulary.regex(r"(?:^|[,，、])\s*<export.optional>\s*(?=$|[,，、])")
    for entry in (entry for each in lists for entry in each.entries):
        head = _ENTRY.match(entry.description.text)
        assert head  # every part of it is optional
        statements.params[entry.name.text] = as_rest(entry.description.text[head.end() :])
        if kind := optional.sub("", on_one_line(head["type"] or "")).strip(" ,，`").replace("\\", ""):
            statements.types[entry.name.text] = kind
    return statements


def _blocks_after(signature: Signature, analysis: Analysis) -> list[Block]:
    """From the block after the signature to the end of the design."""
    ends = (each.span.start for each in analysis.proposal.sections if each.role not in ("naming", "design"))
    end = next((start for start in ends if start > signature.span.start), len(analysis.source.text))
    return [block for block in analysis.document.blocks if signature.span.end <= block.span.start < end]


def _introduction(following: Sequence[Block], analysis: Analysis) -> Iterator[Block]:
    """The prose and formulas before the next signature, list or heading, without a line that leads into a list."""
    vocabulary, proposal = analysis.project.profile.vocabulary, analysis.proposal
    taken = [each.span.start for each in proposal.parameter_lists] + [each.span.start for each in proposal.signatures]

    def is_prose(block: Block) -> bool:
        is_text = isinstance(block, Paragraph) and not block.list_depth and not any(map(block.span.holds, taken))
        return is_text or isinstance(block, Html) or (isinstance(block, Code) and block.language == "math")

    for block in takewhile(is_prose, following):
        text = block.inline.text.text if isinstance(block, Paragraph) else ""
        if vocabulary.regex(
            r"\W*<export.returns>\W*[:：]|.{0,12}(?:<parameters.heading>|<parameters.where>).{0,8}$"
        ).match(text):
            return
        yield block


def _goals(analysis: Analysis, as_rest: Callable[[str], str]) -> Iterator[str]:
    """That section, without the sentences that announce the API."""
    titles = analysis.template.found.get("goals") if analysis.template else None
    blocks = analysis.document.blocks[titles[0].block + 1 :] if titles else ()
    announces = analysis.project.profile.vocabulary.regex("<export.proposes>").search

    def described(text: str) -> str:
        return as_rest("".join(sentence for sentence in _SENTENCE.findall(text) if not announces(sentence)))

    return _prose(takewhile(lambda block: not isinstance(block, Heading), blocks), described)


def _prose(blocks: Iterable[Block], as_rest: Callable[[str], str]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Code) and block.language == "math":
            yield formula_as_rest(block.body.text)
        elif isinstance(block, Paragraph):
            text = block.inline.text.text.strip()
            if text.startswith("$$") and text.endswith("$$") and text.count("$$") == 2:
                yield formula_as_rest(text[2:-2])
            elif converted := as_rest(text):
                yield f"- {converted}" if block.opens_item else converted


def _returns(following: Sequence[Block], vocabulary: Vocabulary) -> Iterator[str]:
    """What follows a label or a heading such as "Returns:", and each paragraph that opens with that word."""
    is_announced = False
    for block in following:
        text = block.inline.text.text if isinstance(block, Paragraph | Heading) else ""
        label = vocabulary.regex(r"[\s*]*<export.returns>(?P<colon>[\s*]*(?:[:：][\s*]*|$))?").match(text)
        if isinstance(block, Paragraph) and (label or is_announced):
            said = text[label.end() :] if label and label["colon"] is not None else text
            yield from [said] if said else []
        is_announced = bool(label) and label is not None and label.end() == len(text)
