"""Previous and Next follow the self-study path: the links in its tables, in their order."""

import posixpath
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

SELF_STUDY = "book/teaching/self-study"


def read_steps(markdown: str) -> list[str]:
    """The pages that the path's tables link to, each in its first place."""
    tables = "\n".join(line for line in markdown.splitlines() if line.startswith("|"))
    links = re.findall(r"\]\(([^()#]+)\.md\b", tables)
    folder = posixpath.dirname(SELF_STUDY)
    return list(dict.fromkeys(posixpath.normpath(f"{folder}/{link}") for link in links))


def load_steps(app: Sphinx, config: Config) -> None:
    source = Path(app.srcdir, f"{SELF_STUDY}.md")
    config.repcv_steps = read_steps(source.read_text(encoding="utf-8")) if source.exists() else []


def steps(app: Sphinx) -> list[str]:
    """A part of the book can be built alone, so leave out the pages that it lacks."""
    return [page for page in app.config.repcv_steps if page in app.env.titles]


def follow_path(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The last page leads back to the path itself."""
    pages = steps(app)
    if app.builder.name != "html" or page not in pages:
        return
    for side, neighbours in [("prev", [None, *pages]), ("next", [*pages[1:], SELF_STUDY])]:
        if (other := neighbours[pages.index(page)]) in app.env.titles:
            title = app.builder.render_partial(app.env.titles[other])["title"]
            context[side] = {"link": context["pathto"](other), "title": title}


def setup(app: Sphinx) -> None:
    app.add_config_value("repcv_steps", [], "html")  # A new order rewrites pages, and runs none.
    app.connect("config-inited", load_steps)
    app.connect("html-page-context", follow_path, priority=100)
