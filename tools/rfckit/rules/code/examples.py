"""The rule on examples that the package's own checker of docstrings would refuse."""

import re
from collections.abc import Iterator

from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.profiles import ExampleChecker
from rfckit.rules.registry import Context, rule

_TYPED = lazy_pattern(r"^[ \t]*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_BARE_SKIP = lazy_pattern(r"#\s*x?doctest:\s*(\+SKIP)(?:\s*\(\s*\))?\s*$")
_OLD_REQUIREMENT = lazy_pattern(r"#\s*require[sd]?\s*:\s*(\S(?:.*\S)?)")
_CAPABILITIES = lazy_pattern(r"\w+(?:\s*,\s*\w+)*", re.ASCII)
_SLEEP = lazy_pattern(r"\bsleep\((\d+(?:\.\d*)?)\)")
_HOW_TO_ASK = Text("`# doctest: +TIMEOUT(60)` asks for more", "可用 `# doctest: +TIMEOUT(60)` 延长")


@rule("warning", ("markdown", "python"), ("rfc",))
def code_example_refused(context: Context) -> Iterator[Problem]:
    """A `>>>` example holds something that the package's own checker of docstrings refuses.

    An RFC's examples end up in the API's docstring, where they would fail the package's CI. Paddle refuses a `+SKIP`
    without a reason, the old `# required: GPU` and an import of `fluid`, and allows an example 10 s. The profile
    says what a package refuses. Of the time, only a `sleep` can be seen without running the example.

    ~~~markdown bad
    ```python
    >>> # required: GPU
    >>> paddle.ones([2])
    ```
    ~~~

    ~~~markdown good
    ```python
    >>> # doctest: +REQUIRES(env:GPU)
    >>> paddle.ones([2])
    ```
    ~~~
    """
    checker, source = context.project.profile.example_checker, context.document.source
    if checker is None or ">>>" not in source.text or context.project.profile.package not in source.text:
        return
    if context.document.kind == "python":
        texts = [excerpt_of(source, Span(0, len(source.text)))]
    else:
        blocks = (each for each in context.analysis.code_blocks if ">>>" in each.code.body.text)
        texts = [each.code.body for each in blocks if each.is_python and not each.why_quotation]
    for text in texts:
        has_timeout = "+TIMEOUT" in text.text
        for typed in _TYPED.finditer(text.text):
            yield from _refusals(text.cut(*typed.span(1)), checker, has_timeout=has_timeout)


def _refusals(line: Excerpt, checker: ExampleChecker, *, has_timeout: bool) -> Iterator[Problem]:
    code = line.text.partition("#")[0]
    if checker.skip_needs_reason and (skip := _BARE_SKIP.search(line.text)):
        message = Text("the package's checker refuses a `+SKIP` without a reason", "示例检查不接受未注明原因的 `+SKIP`")
        yield Problem(line.span_of(*skip.span(1)), message, skip[1], "+SKIP('...')")
    if checker.old_requirement and (old := _OLD_REQUIREMENT.search(line.text)):
        span = line.span_of(*old.span())
        message = Text(
            "the package's checker refuses the old form of a requirement", "示例检查不接受旧式的环境要求写法"
        )
        names = ", ".join(f"env:{name.strip().upper()}" for name in old[1].split(","))
        new = f"# doctest: +REQUIRES({names})" if _CAPABILITIES.fullmatch(old[1]) else None
        # Unsafe, since the example is then skipped where it ran.
        yield Problem(span, message, old[0], new, fix=replace_with(span, new, safe=False) if new else None)
    for module in checker.imports if re.search(r"\bimport\b", code) else ():
        # Paddle's checker looks only after the word `import`, and the module is gone either way.
        if used := re.search(rf"\b{re.escape(module)}\b", code):
            message = Text(f"an example may not import `{module}`", f"示例中不能导入 `{module}`")
            yield Problem(line.span_of(*used.span()), message, module)
    sleep = None if has_timeout else _SLEEP.search(code)
    if sleep and checker.seconds and float(sleep[1]) >= checker.seconds:
        limit = f"{checker.seconds:g}"
        message = Text(f"the package's checker allows an example {limit} s", f"示例检查限时 {limit} 秒")
        yield Problem(line.span_of(*sleep.span()), message, sleep[0], evidence=_HOW_TO_ASK)
