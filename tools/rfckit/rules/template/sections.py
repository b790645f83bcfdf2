"""Rules on the sections that a template asks for."""

from collections.abc import Iterator, Sequence

from rfckit.analysis.templates.fit import TemplateFit
from rfckit.documents.model import Block, Heading, Html, Paragraph
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule


@rule("warning")
def template_section_missing(context: Context) -> Iterator[Problem]:
    """A section of the template is missing.

    Reviewers look for each answer in its usual place. Where a section does not apply, one sentence that says so saves
    a round of review. Headings may be reworded and renumbered. Subsections are asked for only where at least half of
    their siblings are there. A document that proposes no API may adapt a built-in template, by dropping several
    sections or by numbering the rest without a gap.

    ~~~markdown bad
    # Faster start-up
    ## Overview
    Importing takes too long.
    ## Context
    Every module loads at once.
    ## Research
    SciPy loads modules lazily.
    ## Design and implementation
    Load them on first use.
    ## Feasibility and schedule
    Two weeks.
    ## Impact
    None on users.
    ~~~

    ~~~markdown good
    # Faster start-up
    ## Overview
    Importing takes too long.
    ## Context
    Every module loads at once.
    ## Research
    SciPy loads modules lazily.
    ## Design and implementation
    Load them on first use.
    ## Tests and acceptance
    A test counts the modules that an import loads.
    ## Feasibility and schedule
    Two weeks.
    ## Impact
    None on users.
    ~~~
    """
    fit = context.analysis.template
    if fit is None or not fit.holds:
        return
    if not fit.is_own and not context.proposal.names and _is_adapted(fit, context):
        return
    for key, part in fit.parts():
        if fit.found[key] or part.optional:
            continue
        siblings = [bool(fit.found[other]) for other, sibling in fit.parts() if sibling.parent == part.parent]
        if part.parent is None or 2 * sum(siblings) >= len(siblings):
            message = Text(f"the section “{part.en}” is missing", f"缺少章节“{part.zh}”")
            yield Problem(_place_for(key, fit, context), message, evidence=follows(fit))


def follows(fit: TemplateFit) -> Text:
    """The evidence for asking what a template asks."""
    name = fit.template.name
    return Text(f"this document follows the {name.en} template", f"本文档采用{name.zh}模板")


def _is_adapted(fit: TemplateFit, context: Context) -> bool:
    """Whether the author left sections out on purpose: several of them, or with no gap in the numbers."""
    written = (*"1234567890", *context.vocabulary.words("numbering.numeral"))
    numerals = {numeral: place % 10 for place, numeral in enumerate(written, 1) if place % 10}  # from one to nine
    present = [fit.found[key][0] for key in fit.main_parts() if fit.found[key]]
    headings = [
        block
        for block in context.document.blocks
        if isinstance(block, Heading) and present and block.level == present[0].level
    ]
    numbers = [numerals[first] for heading in headings if (first := heading.inline.text.text[:1]) in numerals]
    renumbered = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
    return renumbered or len(fit.main_parts()) - len(present) > 1


def _place_for(key: str, fit: TemplateFit, context: Context) -> Span:
    """The heading that the missing section would come before, else the last heading."""
    later = fit.template.parts[fit.template.parts.index(key) + 1 :]
    if following := next((fit.found[other][0] for other in later if fit.is_verbatim(other)), None):
        return following.span
    return next((block.span for block in context.document.blocks[::-1] if isinstance(block, Heading)), Span(0, 0))


@rule("warning")
def template_section_empty(context: Context) -> Iterator[Problem]:
    """A section of the template has a heading and nothing else.

    A reviewer cannot tell whether it was forgotten or does not apply. The template's link to a guide does not fill a
    section. The glossary and the references may stay empty.

    ~~~markdown bad
    # Faster start-up
    ## Overview
    Importing takes too long.
    ## Context
    Every module loads at once.
    ## Research
    SciPy loads modules lazily.
    ## Design and implementation
    Load them on first use.
    ## Tests and acceptance
    ## Feasibility and schedule
    Two weeks.
    ## Impact
    None on users.
    ~~~

    ~~~markdown good
    # Faster start-up
    ## Overview
    Importing takes too long.
    ## Context
    Every module loads at once.
    ## Research
    SciPy loads modules lazily.
    ## Design and implementation
    Load them on first use.
    ## Tests and acceptance
    No new tests: the present ones import every module.
    ## Feasibility and schedule
    Two weeks.
    ## Impact
    None on users.
    ~~~
    """
    fit = context.analysis.template
    if fit is None or not fit.holds:
        return
    blocks, reported = context.document.blocks, set()
    starts = {title.block for key in fit.template.parts for title in fit.found[key]}
    divided = {part.parent for key, part in fit.parts() if fit.found[key]}
    for key, part in fit.parts():
        titles = fit.found[key]
        if part.optional or key in divided or not titles or titles[0].block in reported:
            continue
        if all(_is_empty(blocks, title.block, starts, fit) for title in titles):
            reported.add(titles[0].block)
            yield Problem(titles[0].span, Text(f"the section “{part.en}” is empty", f"章节“{part.zh}”没有内容"))


def _is_empty(blocks: Sequence[Block], index: int, starts: set[int], fit: TemplateFit) -> bool:
    """Whether the heading at `index` has no text before the template's next section, whatever the heading levels."""
    heading = blocks[index]
    if not isinstance(heading, Heading):
        return False
    for later in range(index + 1, len(blocks)):
        block = blocks[later]
        if isinstance(block, Heading) and later in starts and block.level <= heading.level:
            break
        if not _is_filler(block, fit):
            return False
    return True


def _is_filler(block: Block, fit: TemplateFit) -> bool:
    if isinstance(block, Html):
        return block.body.text.lstrip().startswith("<!--") and block.body.text.rstrip().endswith("-->")
    if not isinstance(block, Paragraph) or len(block.inline.links) != 1:
        return False
    text, link = block.inline.text.text, block.inline.links[0].span
    beside_link = len(text) - (link.end - link.start)
    return any(pointer == text or (pointer in text and beside_link < 12) for pointer in fit.kit.leftovers.pointers)
