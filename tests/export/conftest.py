"""A small RFC, and its pages and code as they are exported, without the run of `verify` that the tests need."""

import ast
import re

import pytest
from docutils.core import publish_doctree

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.export.module import paddle_module
from rfckit.export.page import reference_pages
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.project import load_project

RFC = """\
# paddle.foo

| API name | paddle.foo |
|---|---|
| Reference | foo.py |

## Naming and parameters

`paddle.foo(x, alpha=1.0, name=None)`

Scales `x`:

$$
y = \\alpha x
$$

- `x` (Tensor): the input.
- `alpha` (float, optional): the factor.
- `name` (str): a name.

Returns: the scaled tensor.

```python
>>> print(paddle.foo(2))
2.0
```
"""
CODE = "def foo(x, alpha=1.0, name=None):\n    return x * alpha\n"


@pytest.fixture
def sample_rfc():
    return RFC


@pytest.fixture
def sample_code():
    return CODE


@pytest.fixture
def export(tmp_path, catalogue):
    def texts(rfc=RFC, code=CODE):
        (tmp_path / "foo.py").write_bytes(code.encode())
        analysis = Analysis(Source(tmp_path / "rfc.md", rfc), load_project(start=tmp_path), DiskTree())
        module, _ = implementation_code(analysis)
        apis = exported_apis(analysis, module)
        return {path.as_posix(): page for path, page in reference_pages(apis).items()} | {
            "code": paddle_module(module, apis, [], catalogue)
        }

    return texts


@pytest.fixture
def docstring_of():
    def read(code, name="foo"):
        return next(ast.get_docstring(node) for node in ast.parse(code).body if getattr(node, "name", "") == name)

    return read


@pytest.fixture
def built():
    """As Sphinx would, but for the directives and roles that only it knows. docutils raises at a warning."""

    def build(page):
        plain = re.sub(r":ref:`(\w+)`|(?m:^(?:\.\. py|COPY-FROM):.*)", r"\1", page).replace(":: pycon", ":: text")
        return publish_doctree(plain, settings_overrides={"halt_level": 2, "syntax_highlight": "none"})

    return build
