"""Joins the parts to Sphinx."""

from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from rfckit import __version__
from rfckit.project import Project, load_project
from rfckit.site import reading, writing
from rfckit.site.documents import BlankParser
from rfckit.site.generated import generated_pages
from rfckit.site.markup.formulas import render_formula
from rfckit.site.output import check_folders, claim_output
from rfckit.site.state import Site

_HERE = Path(__file__).parent


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this for a ``conf.py`` that has ``"rfckit.site"`` among its ``extensions``."""
    app.setup_extension("myst_parser")
    app.add_config_value("rfckit_source", "", "")
    app.add_config_value("rfckit_output", "", "")  # where `rfckit html` copies the site to
    app.add_config_value("rfckit_settings", ".", "", types=(str, Project))
    for command in ("doctest", "bench", "verify"):
        app.add_config_value(f"rfckit_{command}_reports", [], "")
    app.add_config_value("rfckit_all_rules", False, "")
    app.add_config_value("rfckit_base", "", "env")  # from `rfckit html --base`
    app.add_config_value("rfckit_jobs", 1, "")  # from `rfckit html --jobs`
    site = Site(app, _project(app))

    app.add_source_suffix(BlankParser.suffix, BlankParser.supported[0])
    app.add_source_parser(BlankParser)
    app.add_html_theme("rfckit", str(_HERE / "theme"))
    app.add_html_math_renderer("rfckit", (_visit_formula, None), (_visit_formula, None))
    app.add_css_file("rfckit.css")
    app.add_js_file("rfckit.js", loading_method="defer")
    app.connect("config-inited", partial(_configure, site))
    app.connect("builder-inited", _replace_search)
    app.connect("builder-inited", partial(reading.find_rfcs, site))
    app.connect("env-get-outdated", partial(reading.outdated, site))
    app.connect("env-before-read-docs", partial(reading.read_rfcs, site), priority=900)  # once the list is final
    app.connect("doctree-read", partial(reading.fill, site), priority=100)  # before Sphinx collects titles
    app.connect("env-updated", partial(reading.finish_reading, site))
    app.connect("html-page-context", partial(writing.write_page, site))
    app.connect("html-collect-pages", partial(generated_pages, site))
    app.connect("build-finished", partial(writing.finish_writing, site))
    if site.settings.autodoc:
        from rfckit.site.api_page import add_api_pages

        add_api_pages(site, app)
    if app.config.rfckit_base:
        from rfckit.site.preview import add_preview

        add_preview(site, app)
    return {"version": __version__, "env_version": 2, "parallel_read_safe": True, "parallel_write_safe": True}


def _project(app: Sphinx) -> Project:
    if isinstance(chosen := app.config.rfckit_settings, Project):  # from `rfckit html`
        return chosen
    settings = Path(app.confdir, chosen).resolve()
    return load_project(start=settings) if settings.is_dir() else load_project(settings)


def _configure(site: Site, app: Sphinx, config: Config) -> None:
    check_folders(site.folder.root, Path(app.outdir))
    claim_output(Path(app.outdir))
    # Sphinx looks for documents once before `Documents` can take over. It also holds static files to these patterns.
    own_patterns = config.exclude_patterns
    config.exclude_patterns = [*own_patterns, *site.off_limits]
    app.connect("write-started", lambda *_: setattr(config, "exclude_patterns", own_patterns))
    config.html_static_path = [str(_HERE / "static"), *config.html_static_path]
    if config.project == Config.config_values["project"].default:
        config.project = site.settings.title or site.usual_title
    if config.html_theme == "alabaster":  # Sphinx's default
        config.html_theme = "rfckit"
    if config.html_theme == "rfckit":
        config.html_use_index = config.html_domain_indices = config.html_copy_source = False


def _replace_search(app: Sphinx) -> None:
    """Turns Sphinx's own search off, since it cannot find Chinese."""
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def _visit_formula(translator: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    anchors = "".join(f'<span id="{anchor}"></span>' for anchor in node["ids"])
    translator.body.append(anchors + render_formula(node.astext(), display=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode
