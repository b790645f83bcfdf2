"""A preview shows every change to a file. The judge is git's diff."""

import base64
import itertools
import random
import re
import subprocess

# Each `@` becomes a word that stands nowhere else, and the change replaces some of those.
HEADS = {
    "md": [
        "---\ntitle: @\nauthor: @\nstatus: @\nextra:\n  deep: @\n---\n",
        "# @\n\n| Author | @ |\n|-|-|\n| Status | @ |\n",
    ],
    "rst": ["PEP: 1\nTitle: @\nAuthor: @\n", "@\n==========\n\n:Author: @\n:Status: @\n"],
}
BODIES = {
    "md": "\nText @, [a link](https://a.example/@ '@').\n\n<!-- @ -->\n\n```@\n@\n```\n\n[unused]: @\n\n![@](a.png)\n",
    "rst": "\nText @, and `a link`_.\n\n.. _a link: https://example.org/@\n\n.. @\n\n.. testsetup::\n\n   @\n",
}


def versions():
    """One file for each word that may change, and some in which several do."""
    rng, numbers, before, after = random.Random(27), itertools.count(), {}, {}
    for suffix, heads in HEADS.items():
        for head in heads:
            places = range((head + BODIES[suffix]).count("@"))
            singly = places if head is heads[0] else range(head.count("@"))
            for changed in [*([place] for place in singly), *(rng.sample(places, 3) for _ in range(2))]:
                name = f"rfcs/g{len(before)}.{suffix}"
                before[name] = after[name] = re.sub("@", lambda _: f"old{next(numbers):03}", head + BODIES[suffix])
                for word in (re.findall(r"old\d+", before[name])[place] for place in changed):
                    after[name] = after[name].replace(word, word.replace("old", "new"))
    return before, after


def test_every_word_in_gits_diff_is_marked_and_in_view(preview, tmp_path):
    before, after = versions()
    before |= {"rfckit.toml": 'package = ""', "rfcs/a.md": "[code](a.py)", "rfcs/a.py": "x = old999", "rfcs/b.csv": "1"}
    page = preview(before, after | {"rfcs/a.py": "x = new999", "rfcs/b.csv": "2"}, "--jobs", "1").page("index")
    command = ["git", "diff", "--word-diff=porcelain", "--word-diff-regex=[a-z0-9]+", "--", "*.md", "*.rst", "*.py"]
    diff = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    changed = set(re.findall(r"(?m)^[-+]((?:old|new)\d+)$", diff))
    for closed in page.select("details:not([open])"):
        closed.extract()
    marked = " ".join(mark.text for mark in page.select("ins, del, [data-change]"))
    assert len(changed) > 80
    assert changed - set(re.findall(r"(?:old|new)\d+", marked)) == set()
    assert "b.csv" in page.select_one(".rfc-files").text
    assert "reads as before" not in "".join(
        section.text for section in page.select(".rfc-revision:has([data-status=changed])")
    )


def test_both_versions_of_a_picture_and_of_a_box_are_shown(preview):
    text = "# A\n\n![a](a.png)\n\n![b]({})\n\n![c](c.svg)\n\n- [{}] task\n\nA word {}.\n"
    before = {
        "rfcs/a.md": text.format("b.png", " ", "here"),
        "rfcs/a.png": "one",
        "rfcs/b.png": "two",
        "rfcs/c.svg": "3",
    }
    after = {"rfcs/a.md": text.format("d.png", "x", "there"), "rfcs/a.png": "four", "rfcs/d.png": "five"}
    built = preview(before, after | {"rfcs/b.png": None, "rfcs/c.svg": "6"})
    article = built.page("index").article

    def content(picture):
        kind, _, data = picture["src"].partition(";base64,")
        return base64.b64decode(data).decode() if data else (built.folder / kind).read_text()

    assert [content(picture) for picture in article.select("del img")] == ["one", "two", "3"]
    assert [content(picture) for picture in article.select("ins img")] == ["four", "five", "6"]
    assert [box.has_attr("checked") for box in article.select("del input, ins input")] == [False, True]
