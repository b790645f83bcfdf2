"""Where each API goes in Paddle's source, and the lines that register it there and in the documentation."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rfckit.api.catalogue import Catalogue
from rfckit.export.page import label_of, page_path, title_of_call
from rfckit.export.rest import spaced
from rfckit.export.statements import joined
from rfckit.export.subjects import ExportedApi
from rfckit.findings import Text
from rfckit.language import localized
from rfckit.spelling import last_part, module_of

# The public modules whose code lies elsewhere, and those that are one file. Any other is a package that holds its code.
_HOMES = {
    "paddle": "paddle.tensor",
    "paddle.Tensor": "paddle.tensor",
    "paddle.linalg": "paddle.tensor",
    "paddle.nn": "paddle.nn.layer",
}
_FILES = {
    "paddle.linalg",
    "paddle.optimizer.lr",
    "paddle.fft",
    "paddle.signal",
    "paddle.vision.ops",
    "paddle.regularizer",
}
_DOCS = "docs/api/paddle"


class Step(NamedTuple):
    file: str  # in Paddle's or in the documentation's repository
    where: str
    text: str


def home_of(api: ExportedApi) -> str:
    """The package in which the API gets a new module, or the module to which it is added."""
    return _HOMES.get(module_of(api.name), module_of(api.name))


def pull_request_text(
    modules: Mapping[Path, Sequence[ExportedApi]], others: Mapping[Path, str], name: str, catalogue: Catalogue
) -> str:
    """`modules` are the exported ones with their APIs. `others` are the other files, each with the path it goes to."""
    apis = [api for group in modules.values() for api in group]
    copies = {path: _source_path(home_of(group[0]), name) for path, group in modules.items()} | dict(others)
    copies |= {page_path(api): f"{_DOCS}/{page_path(api).as_posix()}" for api in apis}
    rows = []
    for path, target in copies.items():
        is_added = path in modules and home_of(modules[path][0]) in _FILES
        appended = Text(f"The end of `{target}`, without what that file has", f"`{target}` 的末尾，略去已有的内容")
        rows.append(f"| `{path.as_posix()}` | {appended.localized() if is_added else f'`{target}`'} |")
    steps: dict[tuple[str, str], list[str]] = {}
    for step in (step for api in apis for step in _steps(api, name, catalogue)):
        steps.setdefault(step[:2], []).append(step.text)
    return (
        joined(
            localized("# What is left to do", "# 还需要做的事"),
            localized(
                "A path in `docs/` is in PaddlePaddle/docs, and any other in PaddlePaddle/Paddle.",
                "以 `docs/` 开头的路径在 PaddlePaddle/docs 中，其余在 PaddlePaddle/Paddle 中。",
            ),
            localized("## Copy the files", "## 复制文件"),
            "\n".join([localized("| File | Goes to |", "| 文件 | 放到 |"), "|---|---|", *rows]),
            localized("## Paste these lines", "## 粘贴以下内容") if steps else "",
            *(
                f"`{file}`, {where}:\n\n```\n" + "\n".join(texts).rstrip() + "\n```"
                for (file, where), texts in sorted(steps.items())
            ),
        )
        + "\n"
    )


def _source_path(module: str, child: str = "__init__") -> str:
    return f"python/{module.replace('.', '/')}" + (".py" if module in _FILES else f"/{child}.py")


def _steps(api: ExportedApi, module_name: str, catalogue: Catalogue) -> Iterator[Step]:
    """None for a name that Paddle has already."""
    home, last, receiver = home_of(api), last_part(api.name), api.profile.receiver
    for public in (module_of(name) for name in (api.name, *api.aliases) if not catalogue.exists(name)):
        importer = home if public == receiver else public
        if home not in _FILES:
            package = module_of(importer) if importer in _FILES else importer
            source = f"{home}.{module_name}".removeprefix(package if home.startswith(package) else "\0")
            line = f"from {source} import {last}" + "  # noqa: F401" * (public == receiver)
            # An earlier place may be too early: the package is still being imported there.
            yield Step(
                _source_path(importer),
                localized(
                    f'among the imports that start with "from {module_of(source)}."',
                    f"放在以 `from {module_of(source)}.` 开头的 import 之中",
                ),
                line,
            )
        yield Step(
            _source_path(importer),
            localized("in `tensor_method_func`", "放在 `tensor_method_func` 中")
            if public == receiver
            else localized("in `__all__`", "放在 `__all__` 中"),
            f"    '{last}',",
        )
        yield _index_entry(api, public)


def _index_entry(api: ExportedApi, public: str) -> Step:
    link, last = label_of(api.name), last_part(api.name)
    if api.plain_form:
        summary = Text(f"The in-place form of {last[:-1]}", f"Inplace 版本的 {last[:-1]} API").zh
    else:
        summary = api.wording("zh").summary()
    if public == api.profile.receiver:
        title = title_of_call(last, api.params[1:] if module_of(api.name) != public else api.params)
        pointer = Text(f"See :ref:`{link}`", f"请参考 :ref:`{link}`").zh
        return Step(
            f"{_DOCS}/Tensor_cn.rst",
            localized("among the methods", "放在各方法之中"),
            joined(f"{title}\n{':' * len(title)}", spaced(summary), pointer) + "\n",
        )
    folder = "/".join([_DOCS, *public.split(".")[1:2]])  # a submodule's APIs are in its parent's overview
    row = f'''    " :ref:`{public}.{last} <{link}>` ", "{spaced(summary).replace('"', '""')}"'''
    return Step(f"{folder}/Overview_cn.rst", localized("in the table of similar APIs", "放在同类 API 的表格中"), row)
