"""`check` against its definition: two full runs, on generated repositories and changes.

The generator gives each fault and example a name of its own, so the judge needs no notion of likeness. The same name
may be planted twice, and a document keeps its identity when it is renamed.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

INDEX = '{"format": 1, "package": "shop", "version": "1", "apis": {}, "members": {"shop": ""}}'
FOLDERS = ["rfcs", "rfcs/old", "drafts"]
OPTIONS = {
    "exclude": ["[]", '["rfcs/old"]', '["doc1*"]'],
    "paths": ['["."]', '["rfcs"]'],
    "lint.ignore": ["[]", '["template"]', '["code"]', '["markup-link-dead"]'],
    "doctest.relative-tolerance": ["1e-2", "1e-6"],
}


class World:
    """A repository as data. `files` writes it out, and each public method below that is one kind of edit."""

    def __init__(self, seed, examples):
        self.rng, self.examples, self.made = random.Random(seed), examples, 0
        self.settings = {name: self.rng.choice(values) for name, values in OPTIONS.items()}
        self.others = {"lib/value.py": "VALUE = 1\n", "lib/data.txt": "1", "rfcs/plot.png": "png", "rfcs/keep.md": ""}
        self.documents = {f"{self.rng.choice(FOLDERS)}/doc{number}.md": [] for number in range(4)}
        for blocks in self.documents.values():
            blocks += ["## Design", *(self._block() for _ in range(3))]

    def files(self):
        settings = "".join(f"{name} = {value}\n" for name, value in self.settings.items())
        files = {"rfckit.toml": f'package = "shop"\nindex = "shop.json"\n{settings}', "shop.json": INDEX}
        for path, blocks in self.documents.items():
            filler = [f"Paragraph {number} of {_identity(path)}." for number in range(20)]
            files[path] = "\n\n".join([*blocks, *filler]) + "\n"
        return files | self.others

    def _block(self):
        self.made += 1
        name, target = f"n{self.made}", self.rng.choice(list(self.documents))
        links = [f"lost-{name}.md", f"/{target}", f"/{target}#design", "/rfcs/plot.png", "/rfcs/later.png", "/assets"]
        statements = [
            "1 + 1\n2",
            "1 + 1\n3",
            "1 / 3\n0.3341",
            "__import__('lib.value').value.VALUE\n1",
            "open(__import__('lib').__path__[0] + '/data.txt').read()\n'1'",
        ]
        if self.examples:
            return f"```python\n>>> {name} = '{name}'\n>>> {self.rng.choice(statements)}\n```"
        return f"See [{name}]({self.rng.choice(links)}?{name})".replace(f"#design?{name}", f"?{name}#design")

    def _blocks(self):
        return self.documents[self.rng.choice(list(self.documents))]

    def _pick(self):
        blocks = self._blocks()
        return blocks, self.rng.randrange(len(blocks))

    def add_a_block(self):
        if self.examples and any(name.startswith("remove") for name in self.done):
            return  # beside a removal it could be a rewrite, which the generator cannot know
        blocks, index = self._pick()
        blocks.insert(index, self._block())

    def add_a_copy(self):
        blocks, index = self._pick()
        if not (self.examples and any(name.startswith("remove") for name in self.done)):
            blocks.append(blocks[index])

    def remove_a_block(self):
        blocks, index = self._pick()
        if len(blocks) > 1 and not (self.examples and any(name.startswith("add") for name in self.done)):
            del blocks[index]

    def shuffle(self):
        self.rng.shuffle(self._blocks())

    def rename_a_heading_or_skip_an_example(self):
        blocks, index = self._pick()
        if self.examples and "SKIP" not in blocks[index]:
            blocks[index] = blocks[index].replace("python\n", "python\n>>> # doctest: +SKIP('later')\n")
        blocks[:] = [block.replace("## Design", "## Plan") for block in blocks]

    def move_a_document(self):
        old = self.rng.choice(list(self.documents))
        self.documents[f"{self.rng.choice(FOLDERS)}/{_identity(old)}-moved.md"] = self.documents.pop(old)

    def delete_a_document(self):
        del self.documents[self.rng.choice(list(self.documents))]

    def change_another_file(self):
        if self.examples:
            self.others |= self.rng.choice([{"lib/value.py": "VALUE = 22\n"}, {"lib/data.txt": "2"}])
        elif self.others.pop(name := self.rng.choice(["rfcs/plot.png", "rfcs/later.png", "assets/a.png"]), 0) == 0:
            self.others[name] = "png"

    def change_a_setting(self):
        name = self.rng.choice(list(OPTIONS))
        self.settings[name] = self.rng.choice([value for value in OPTIONS[name] if value != self.settings[name]])

    def change(self):
        edits = [name for name in vars(World) if name[0] != "_" and name not in ("files", "change")]
        self.done = []
        for name in self.rng.choices([*edits, "move_a_document"], k=self.rng.randint(1, 3)):
            getattr(self, name)()
            self.done.append(name)


def _identity(path):
    return Path(path).stem.partition("-")[0]


def planted(root, path, line):
    """The document and the name of what stands at a line."""
    text = "\n".join((root / path).read_text().split("\n")[line - 1 :])
    return _identity(path), re.search(r"\bn\d+\b|$", text)[0]


def two_runs(repo, world, full_run):
    """What `full_run` gives on the base and on the branch, and whether the settings differ."""
    before, settings = world.files(), dict(world.settings)
    repo.start(before)
    base = full_run()
    world.change()
    repo.commit(dict.fromkeys(before) | world.files())
    return base, full_run(), sorted(name for name in settings if settings[name] != world.settings[name])


@pytest.mark.parametrize("seed", range(60))
def test_findings_are_those_that_the_branch_has_and_the_base_lacks(repo, check, run_cli, seed):
    def counted(report):
        return Counter((_identity(each["path"]), each["rule"], each["message"]) for each in report["findings"])

    def lint():
        return counted(json.loads(run_cli("lint", "--format", "json", cwd=repo.root)[1]))

    base, branch, settings = two_runs(repo, World(seed, examples=False), lint)
    report = check()
    assert counted(report) == branch - base
    assert report.get("changed_settings", []) == settings


@pytest.mark.parametrize("seed", range(14))
def test_failures_and_lost_examples_are_those_of_two_full_runs(repo, check, run_cli, seed):
    def counted(report, *statuses):
        results = (each for each in report["results"] if each["status"] in statuses)
        return Counter(planted(repo.root, each["path"], each["line"]) for each in results)

    def doctest():
        report = json.loads(run_cli("doctest", "--format", "json", cwd=repo.root)[1])
        return counted(report, "failed"), counted(report, "failed", "passed")

    (failed_before, ran_before), (failed, ran), _ = two_runs(repo, World(seed, examples=True), doctest)
    report = check("--doctest")
    lost = [notice for notice in report.get("notices", []) if notice["rule"].startswith("check-example")]
    assert counted(report, "failed") == failed - failed_before
    assert len(lost) == (ran_before - ran).total()
    assert report["status"] == bool(lost or failed - failed_before or report["findings"])
