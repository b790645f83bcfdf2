"""What a worker needs to know to measure one implementation on one case."""

from pathlib import Path

from rfckit.analysis.read import read_proposal
from rfckit.bench.cases import SHIPPED, Case, case_error
from rfckit.bench.results import REFERENCE
from rfckit.documents.tree import DiskTree
from rfckit.examples.collect import context_of
from rfckit.examples.model import Context
from rfckit.examples.plan import implementation_payload
from rfckit.project import Project


def reference_context(case: Case, project: Project) -> Context:
    """Raises `RfckitError` if there is nothing to mount: the shipped API would then pass for the reference."""
    document, tree = case.document, DiskTree()
    context = context_of(document, read_proposal(document, project.profile, tree), tree)
    if problem := next((each.problem for each in context.implementations if each.problem), None):
        raise case_error(document, case.span, f"cannot read the reference implementation: {problem}")
    if not context.implementations and not case.implementations[REFERENCE].framework:
        message = "the RFC names no reference implementation; add a `Reference` row, or give `reference` a `framework`"
        raise case_error(document, case.span, message)
    return context


def make_payload(
    case: Case, name: str, framework: str, context: Context, project: Project, reference_arrays: Path
) -> dict[str, object]:
    workload, implementation, settings = case.workload, case.implementations[name], project.settings.bench
    mounts = name == REFERENCE and framework == project.profile.package
    return {
        "framework": framework,
        "mount": [implementation_payload(each) for each in context.implementations] if mounts else [],
        "proposed": context.proposed,
        "is_reference": name == REFERENCE,
        "is_shipped": name == SHIPPED,
        "reference_arrays": str(reference_arrays),
        "setup": implementation.setup,
        "call": implementation.call,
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
