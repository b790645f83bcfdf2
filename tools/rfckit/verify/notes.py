"""The notes on an API: those of an RFC's `<!-- rfckit: verify -->` blocks, under those of the settings."""

import re
from collections.abc import Mapping

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError, error_at
from rfckit.language import localized
from rfckit.project import Project
from rfckit.reasons import because
from rfckit.reports.words import words
from rfckit.settings.verify import ApiNotes
from rfckit.verify.model import Request
from rfckit.verify.registry import check_law_name
from rfckit.workers.blocks import read_block

# The keys of `differences` beside the parameters: what may differ, and the kinds of input.
TOPICS = (
    *("values", "results", "dtype", "gradient", "state", "refusals", "0-D", "rank", "empty", "size-one", "longer"),
    *("broadcast", "negative", "small", "tied", "zero", "large", "huge", "nan", "infinite", "mask", "out-of-range"),
    *("named-value", "tiny", "limit", "long-integers", "complex-special", "large-tensor"),
)


class VerifyBlock(ApiNotes, frozen=True):
    """Its own keys are for the RFC's first API, and `[api."NAME"]` is for any."""

    api: dict[str, ApiNotes] = {}  # noqa: RUF012 - msgspec copies it


def read_notes(analysis: Analysis, rows: Mapping[str, str]) -> dict[str, ApiNotes]:
    """By API. `rows` gives, for each proposed name, the API in whose row of the matrix it is verified."""
    notes = dict.fromkeys(rows.values(), ApiNotes())
    for block in (block.code for block in analysis.code_blocks if "verify" in block.markers):
        try:
            declared = read_block(block, analysis.source, VerifyBlock)
            if not rows:
                raise ValueError(
                    localized(
                        "the document proposes no API; `rfckit show` prints what is read from it",
                        "此文档没有提出 API；`rfckit show` 可显示从中读到的内容",
                    )
                )
            for name, own in [(next(iter(rows)), declared), *declared.api.items()]:
                if name not in rows:
                    raise ValueError(
                        localized(
                            f"the RFC does not propose `{name}`, but {', '.join(rows)}",
                            f"RFC 提出的不是 `{name}`，而是 {'、'.join(rows)}",
                        )
                    )
                notes[rows[name]] = _merged(notes[rows[name]], own)
        except ValueError as error:
            where = f"{display_path(analysis.source.path)}:{analysis.source.position(block.span.start).line}"
            raise RfckitError(f"{where}: verify block: {error}", f"{where}: verify 块：{error}") from None
    for name, api in rows.items():
        notes[api] = with_settings(notes[api], name, analysis.project)
    return notes


def with_settings(notes: ApiNotes, api: str, project: Project) -> ApiNotes:
    try:
        return _merged(notes, project.settings.verify.api.get(api, ApiNotes()))
    except ValueError as error:
        raise RfckitError(
            f'{project.settings_file}: verify.api."{api}": {error}',
            f'{project.settings_file}: verify.api."{api}" 有误：{error}',
        ) from None


def check_keys(notes: ApiNotes, request: Request, project: Project) -> None:
    """Where not all parameters are known, any key may be one. The RFC may propose some that have not shipped."""
    names, settings = request.survey.parameters, project.settings.verify.api.get(request.api, ApiNotes())
    known = {*(names or ()), *request.promises.types}
    for table, others in (("domain", ()), ("differences", TOPICS)) if names is not None else ():
        for key in getattr(notes, table):
            if key not in (*known, *others) and not (others and re.sub(r"(-default|\d)$", "", key) in known):
                file = f"{project.settings_file}: " * (key in getattr(settings, table))
                raise error_at(file + request.api, words(because(f"unknown-in-{table}", key=key)))


def _merged(below: ApiNotes, above: ApiNotes) -> ApiNotes:
    for law in above.known_failures:
        check_law_name(law)
    return ApiNotes(
        above.oracle or below.oracle,
        below.examples + above.examples,
        below.domain | above.domain,
        below.known_failures | above.known_failures,
        below.finite_gradients if above.finite_gradients is None else above.finite_gradients,
        below.half_everywhere if above.half_everywhere is None else above.half_everywhere,
        below.counterpart if above.counterpart is None else above.counterpart,
        below.pairs | above.pairs,
        below.differences | above.differences,
    )
