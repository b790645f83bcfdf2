"""A pull request's preview: the site, opening on a page that shows what changed in each RFC."""

from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx

from rfckit.gate.change import read_change
from rfckit.gate.settings import rooted
from rfckit.gate.sides import Sides
from rfckit.site.generated import Generated, generated_page
from rfckit.site.preview.files import PAGE, other_files
from rfckit.site.preview.revisions import revisions
from rfckit.site.state import Site


def add_preview(site: Site, app: Sphinx) -> None:
    """The page is written anew by every build. No other page depends on the base."""
    ref = app.config.rfckit_base
    change = read_change(ref, folder=site.folder.root)  # an unknown base is refused before anything is built
    sides = Sides(change, rooted(site.project, change), [site.folder.root])

    def pages(_: Sphinx) -> Iterator[Generated]:
        found = revisions(site, sides)
        files = list(other_files(site, sides, {path for rfc in found for path in (rfc.path, rfc.old_path)}))
        values = {"revisions": found, "files": files, "settings": sides.changed_settings, "commit": change.base[:7]}
        yield generated_page(site, PAGE, site.say("Changes since {ref}", ref=ref), "preview.html", **values)

    static = str(Path(__file__).with_name("static"))
    app.connect(
        "config-inited", lambda _, config: setattr(config, "html_static_path", [static, *config.html_static_path])
    )
    app.add_css_file("rfckit-preview.css")
    app.connect("html-collect-pages", pages)
