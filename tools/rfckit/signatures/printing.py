"""Parameters as Python writes them."""

from collections.abc import Iterator, Sequence

from rfckit.signatures.parameter import Parameter, ParameterKind


def printed(parameters: Sequence[Parameter], *, annotations: bool = True) -> str:
    """What stands between a signature's brackets: `x: Tensor, /, axis=None, *, out=None`."""
    return ", ".join(text for text, _ in printed_pieces(parameters, annotations=annotations))


def printed_pieces(
    parameters: Sequence[Parameter], *, annotations: bool = True
) -> Iterator[tuple[str, Parameter | None]]:
    """The text of each parameter, with that parameter. The markers `/` and `*` come with None."""
    kinds = [each.kind for each in parameters]
    for place, parameter in enumerate(parameters):
        starred = {ParameterKind.VAR_POSITIONAL, ParameterKind.KEYWORD_ONLY}.intersection(kinds[place - 1 : place])
        if parameter.kind == ParameterKind.KEYWORD_ONLY and not starred:
            yield "*", None
        annotation = f": {parameter.annotation}" if annotations and parameter.annotation else ""
        default = "" if parameter.default is None else (" = " if annotation else "=") + parameter.default
        yield parameter.stars + parameter.name + annotation + default, parameter
        if parameter.kind == ParameterKind.POSITIONAL_ONLY and kinds[place + 1 : place + 2] != [parameter.kind]:
            yield "/", None
