"""The index, as it is cached and exported."""

from typing import Literal

import msgspec

from rfckit.signatures.parameter import Parameter, ParameterKind, with_kind

FORMAT = 1
Form = tuple[Parameter, ...]  # one way to call an API


class Api(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    name: str  # its best public dotted name
    kind: Literal["function", "class", "method"]
    stored_params: tuple[Parameter, ...] | None = msgspec.field(name="params")  # read them as `params`
    aliases: dict[str, str] = {}  # keywords that a decorator accepts, and the parameter that each stands for
    wrapped: bool = False  # a decorator stands before it and may accept keywords that we cannot see
    deprecated: str | None = None
    public: bool = True  # listed in an `__all__`, or a method of a class that is
    examples: tuple[str, ...] = ()  # the `:name:` of each code block in its docstring, "" for one without
    positional_only: int = 0  # how many parameters stand before `/`. Format 1 has no kind for them
    # Only the small index of a library has these.
    overloads: tuple[Form, ...] = ()  # its other signatures
    documented: tuple[Form, ...] = ()  # those of its docstring that have a name or a default which no real one has
    takes_tensor: bool = False  # its docstring says that the first parameter is a tensor or an array
    alias_of: str | None = None  # the API that its docstring calls it an alias for

    @property
    def params(self) -> tuple[Parameter, ...] | None:
        """Without `self`; None if the signature cannot be read."""
        stored, count = self.stored_params, self.positional_only
        return (
            (*with_kind(stored[:count], ParameterKind.POSITIONAL_ONLY), *stored[count:]) if stored and count else stored
        )

    def as_stored(self) -> "Api":
        """With a count in place of the kind of its positional-only parameters."""
        params = self.stored_params or ()
        if not (count := sum(param.kind == ParameterKind.POSITIONAL_ONLY for param in params)):
            return self
        ordinary = with_kind(params[:count], ParameterKind.ORDINARY)
        return msgspec.structs.replace(self, stored_params=(*ordinary, *params[count:]), positional_only=count)

    @property
    def forms(self) -> tuple[Form, ...]:
        """Every signature, the main one first."""
        return () if self.params is None else (self.params, *self.overloads)

    @property
    def param_names(self) -> list[str]:
        return [param.name for param in self.params or () if param.kind not in ("*", "**")]

    @property
    def is_open(self) -> bool:
        """Whether it has `**kwargs`."""
        return any(param.stars == "**" for param in self.params or ())

    def accepts(self, keyword: str) -> bool:
        """False only where a call with this keyword is sure to fail."""
        if self.params is None or self.wrapped or keyword in self.aliases:
            return True
        return self.is_open or keyword in self.param_names


class ApiIndex(msgspec.Struct, frozen=True):
    format: int
    package: str
    version: str
    apis: dict[str, Api]  # by `Api.name`
    # Each module's and class's public attributes, separated by spaces. `name=target` marks one that is indexed under
    # another dotted name, such as a re-export. A class may start with `<base`, and then also has all of that class's.
    members: dict[str, str]
    words: str = ""  # those that several docstrings use, separated by spaces: the language of the field

    def public_part(self) -> tuple[str, list[Api]]:
        """What two indexes of one release agree on. Which internal modules import depends on what else is installed."""
        # Older exports do not say which parameters are positional-only, and are still current.
        return self.version, [
            msgspec.structs.replace(api, positional_only=0) for api in self.apis.values() if api.public
        ]


def export_bytes(index: ApiIndex) -> bytes:
    """JSON with a line for each API, so that a new release makes a readable diff."""

    def lines(table: dict[str, object]) -> bytes:
        return b",\n".join(msgspec.json.encode({key: value})[1:-1] for key, value in table.items())

    apis = {name: msgspec.to_builtins(api) for name, api in index.apis.items()}
    for api in apis.values():  # format 1 has a parameter's name, default and kind, and no more
        api["params"] = api["params"] and [param[:3] for param in api["params"]]
        for key in api.keys() & {"overloads", "documented"}:
            api[key] = [[param[:3] for param in form] for form in api[key]]
    head = msgspec.json.encode(
        {"format": index.format, "package": index.package, "version": index.version, "words": index.words}
    )
    return b'%s,"apis":{\n%s\n},"members":{\n%s\n}}\n' % (head[:-1], lines(apis), lines({**index.members}))
