"""API names as they are written: comparing them, and spelling them out."""

import re
from collections.abc import Iterator
from itertools import combinations

from rfckit.analysis.model import Word
from rfckit.documents.excerpt import Excerpt
from rfckit.profiles import Profile
from rfckit.spelling import key_of, last_part, slips

# Also `paddle.[Tensor.]cummax`, and `paddle. sparse. sum` as an editor's spacing rules leave it.
_NAME = re.compile(r"[A-Za-z_](?:\w|\\_)*+(?:\. ?\[?[A-Za-z_](?:\w|\\_)*+|\.\]\w++)*+", re.ASCII)
_TAG_OR_URL = re.compile(r"<[^<>]*>|\]\([^()]*\)|https?://\S+")
_FILE_STEM = re.compile(r"(?:^|[_-])(?:for|design)[_-](?!for[_-])(.+)", re.IGNORECASE)


def in_package(name: str, profile: Profile) -> bool:
    return name.startswith(f"{profile.package}.")


def is_method(name: str, profile: Profile) -> bool:
    return profile.receiver is not None and name.startswith(f"{profile.receiver}.")


def is_foreign(name: str, profile: Profile) -> bool:
    return "." in name and name.partition(".")[0] in profile.frameworks


def spelt_out(name: str, profile: Profile) -> str:
    """`Tensor.frac` is `paddle.Tensor.frac`, `np.sum` is `numpy.sum`, and `Paddle.add` is `paddle.add`."""
    *module, last = name.split(".")
    if len(module) > 2 and key_of(module[-1]) == key_of(last) and last[:1].isupper():
        name = ".".join([*module[:-1], last])  # `….cauchy.Cauchy` goes through the file that will define it
    root, dot, rest = name.partition(".")
    if dot and root.lower() in (profile.package.lower(), *profile.import_names):
        return f"{profile.package}.{rest}"
    if dot and profile.receiver and root.lower() == last_part(profile.receiver).lower():
        return f"{profile.receiver}.{rest}"
    return name


def is_slip_for_package(root: str, profile: Profile) -> bool:
    distance = slips(root, profile.package)
    return bool(distance) and root.lower() not in profile.frameworks


def names_in(text: Excerpt, profile: Profile) -> Iterator[tuple[Word, str]]:
    """The names in a title or a table cell, each as written and spelt out."""
    visible = _TAG_OR_URL.sub(lambda match: " " * len(match[0]), text.text)
    for match in _NAME.finditer(visible):
        # "paddle.foo. Design" ends a sentence; only a name spaced at every dot is one name.
        written = match[0].partition(". ")[0] if re.search(r"\.\S", match[0]) else match[0]
        name = Word(written, text.span_of(match.start(), match.start() + len(written)))
        cleaned = re.sub(r"[ \\]", "", written)
        forms = [re.sub(r"\[.*\]", "", cleaned), re.sub(r"[\[\]]", "", cleaned)]
        yield from ((name, spelt_out(form, profile)) for form in dict.fromkeys(forms))


def file_subject(stem: str) -> str:
    """The words of a file name that name the API: `…_design_for_i0&i0e` is `i0_i0e`."""
    match = _FILE_STEM.search(stem)
    return "_".join(re.findall(r"[a-z0-9]+", match[1].lower())) if match else ""


def in_file_name(name: str, subject: str) -> bool:
    """Whether a file's subject speaks of `name`. It may list several APIs, have a slip, or leave out a `2d`."""
    key, whole, words = key_of(name), key_of(subject), subject.split("_")
    if not key or not whole:
        return False
    if (whole in key and len(key) - len(whole) <= 3 < len(whole)) or slips(key, whole) is not None:
        return True
    return key in whole and any(
        "".join(words[start:end]) == key for start, end in combinations(range(len(words) + 1), 2)
    )
