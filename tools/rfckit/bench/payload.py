"""What a worker needs to know to measure one implementation on one case."""

from pathlib import Path

from rfckit.bench.cases import SHIPPED, Case, case_error
from rfckit.bench.results import REFERENCE
from rfckit.language import Text
from rfckit.reports.words import words
from rfckit.workers.mounting import implementation_payload


def check_implementation(case: Case) -> None:
    """Raises `RfckitError` if there is nothing to mount: the shipped API would then pass for the reference."""
    source, implementation = case.analysis.source, case.analysis.implementation
    if implementation.cause:
        cause = words(implementation.cause)
        message = Text(f"cannot read the reference implementation: {cause.en}", f"无法读取参考实现：{cause.zh}")
        raise case_error(source, case.span, message)
    if not implementation.parts and not case.implementations[REFERENCE].framework:
        message = Text(
            "the RFC names no reference implementation; add a `Reference` row, or give `reference` a `framework`",
            "RFC 没有指定参考实现；请添加 `参考实现` 一行，或为 `reference` 指定 `framework`",
        )
        raise case_error(source, case.span, message)


def make_payload(case: Case, name: str, framework: str, reference_arrays: Path) -> dict[str, object]:
    project, implementation = case.analysis.project, case.analysis.implementation
    workload, contender, settings = case.workload, case.implementations[name], project.settings.bench
    mounts = name == REFERENCE and framework == project.profile.package
    return {
        "framework": framework,
        "mount": [implementation_payload(part) for part in implementation.parts] if mounts else [],
        "proposed": implementation.names,
        "is_reference": name == REFERENCE,
        "is_shipped": name == SHIPPED,
        "reference_arrays": str(reference_arrays),
        "setup": contender.setup,
        "call": contender.call,
        "inputs": {
            key: {"shape": spec.shape, "dtype": spec.dtype, "low": spec.low, "high": spec.upper, "nan": spec.nan}
            for key, spec in workload.inputs.items()
        },
        "arguments": workload.arguments,
        "backward": workload.backward,
        "random": workload.random,
        "rtol": workload.rtol,
        "atol": workload.atol,
        "seed": workload.seed,
        "repeat": workload.repeat or settings.repeat,
        "warmup": settings.warmup,
    }
