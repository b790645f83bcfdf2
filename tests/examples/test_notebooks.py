def notebook(*cells, front_matter="kernelspec:\n  name: python3\n  language: python"):
    return [
        f"---\n{front_matter}\n---\n\n" * (not index) + f"```{{code-cell}}\n{cell}\n```"
        for index, cell in enumerate(cells)
    ]


def statuses(results):
    return [result["reason"] or "passed" for result in results]


def test_cells_share_their_state_and_each_has_its_own_verdict(write, results_of, configure):
    cells = notebook(
        "%matplotlib inline\nimport math\n%time x = math.sqrt(4)",
        "print(x + math.no_such_name)",
        ":tags: [raises-exception]\ny = 1\n1 / 0",
        "---\ntags:\n  - skip-execution\n---\nx = 5",
        "import os; os._exit(3)",
        "display(x)\nassert (x, y) == (2, 1)",
        "%run other.py",
        "defined_there",
    )
    write("page.md", "\n\n".join(cells) + "\n\n```python\n>>> 'x' in globals()\nFalse\n```\n")
    assert statuses(results_of("page.md", "-j1")) == [
        "passed",
        "raised AttributeError: module 'math' has no attribute 'no_such_name'",
        "passed",
        "the notebook says not to execute it",
        "exited with status 3",
        "passed",
        "`%run` needs IPython",
        "continues a block that is skipped",
        "passed",
    ]


def test_a_skip_names_its_real_cause(write, results_of, configure):
    configure("setup = \"import sys; sys.modules['pandas'] = None\"")
    write("a.md", "\n\n".join(notebook("import pandas", "pandas.Series()")))
    write("b.md", "\n\n".join(notebook("x <- 1", front_matter="kernelspec:\n  language: R")))
    write("c.md", "\n\n".join(notebook("1 / 0", front_matter="mystnb:\n  execution_mode: 'off'")))
    assert statuses(results_of("a.md", "b.md", "c.md", "-j1")) == [
        *["not installed: pandas"] * 2,
        "not labelled as Python: it is `R`",
        "the notebook says not to execute it",
    ]
