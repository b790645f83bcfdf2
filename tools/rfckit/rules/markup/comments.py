"""Rules on the comments that silence other rules."""

from collections.abc import Iterator

from rfckit.documents.model import Kind
from rfckit.findings import Problem, Text
from rfckit.rules.markup.suppressions import read_suppressions
from rfckit.rules.registry import Context, rule
from rfckit.rules.selectors import nearest_rule_name, rules_named

_EVERY_KIND: tuple[Kind, ...] = ("markdown", "rest", "python", "yaml")


@rule("warning", _EVERY_KIND)
def markup_suppression_invalid(context: Context) -> Iterator[Problem]:
    """A suppression gives no reason, or names no rule that exists.

    The reason tells the next reader that the finding was weighed and not just hidden. Without one, the comment
    silences nothing.

    ~~~markdown bad
    <!-- rfckit: ignore markup-link-dead -->
    See the [timings](timings.html).
    ~~~

    ~~~markdown good
    <!-- rfckit: ignore markup-link-dead: the nightly job writes this page -->
    See the [timings](timings.html).
    ~~~
    """
    form = "`rfckit: ignore RULE: reason`"
    for suppression in read_suppressions(context.document):
        if not suppression.names:
            yield Problem(suppression.span, Text(f"a suppression is written {form}", f"忽略注释应写作 {form}"))
        elif not suppression.reason:
            message = Text(f"this suppression gives no reason; write {form}", f"忽略注释缺少理由，应写作 {form}")
            yield Problem(suppression.span, message)
        else:
            for name, span in suppression.names:
                if not rules_named(name):
                    message = Text(f"there is no rule `{name}`", f"不存在名为 `{name}` 的规则")
                    yield Problem(span, message, name, nearest_rule_name(name))


@rule("warning", _EVERY_KIND)
def markup_suppression_unused(context: Context) -> Iterator[Problem]:
    """A suppression silences nothing.

    The fault has been mended, or the comment stands in the wrong place. Left there, it would hide the next mistake.
    A suppression of a rule that is switched off is not reported.

    ~~~markdown bad
    <!-- rfckit: ignore markup-link-dead: the nightly job writes this page -->
    The timings are below.
    ~~~

    ~~~markdown good
    The timings are below.
    ~~~
    """
    if context.analysis.genre == "template":  # its suppressions are there for the RFCs that are copied from it
        return
    # Every name is yielded. The linter, which alone knows what was silenced, withdraws those that did their work.
    for suppression in read_suppressions(context.document):
        for name, span in suppression.names if suppression.reason else ():
            message = Text(f"there is no `{name}` finding here to suppress", f"此处没有可忽略的 `{name}` 问题")
            yield Problem(span, message, name)
