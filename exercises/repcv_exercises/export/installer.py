"""A first cell that installs the library, for notebooks that are opened in Colab or on a hub."""

import glob
import json
from pathlib import Path
from urllib.parse import urlsplit

from ..records.formats import METADATA_KEY
from .notebooks import code_cell, notebook_text, quoted

CELL = """\
# Run this cell first. It installs repcv_lite if it is missing, which can take a few minutes.
import importlib.util
import site
import subprocess
import sys

if importlib.util.find_spec("repcv_lite") is None:
    source = {source}
    pip = [sys.executable, "-m", "pip", "install", "--quiet", source]
    done = subprocess.run(pip, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"Could not install {{source}}. {advice}\\n{{done.stderr}}")
    if site.ENABLE_USER_SITE:  # On a shared server, pip may just have made this folder.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()"""


def local_wheel(spec: str) -> Path | None:
    """Check the source of the library. If it is a file, it has to be handed out too."""
    url = urlsplit(spec)
    is_wheel = url.path.endswith(".whl")
    if url.password or (url.username and url.scheme != "git+ssh"):
        raise ValueError(
            "The --install address holds a user name, password or token, which every student "
            "would get. Give a public address, or a wheel file."
        )
    if url.scheme.startswith("git+") or (is_wheel and "://" in spec):
        return None
    if not is_wheel:
        raise ValueError(
            f"Cannot install from {spec!r}. Give a .whl file, the URL of one, or a git URL with "
            "git+ in front, as in git+https://HOST/repcv_lite.git."
        )
    found = [spec] if Path(spec).is_file() else sorted(glob.glob(spec))  # Not every shell does it.
    if not found:
        raise ValueError(f"The wheel {spec} was not found. Build one with: pip wheel --no-deps .")
    if found[1:]:
        raise ValueError(f"{spec} matches {', '.join(found)}. Name one of them.")
    return Path(found[0])


def with_installer(text: str, spec: str) -> str:
    """The text of a notebook, with the installing cell in front."""
    wheel = local_wheel(spec)
    advice = "Put that file beside this notebook." if wheel else "Check your connection."
    cell = code_cell(CELL.format(source=quoted(wheel.name if wheel else spec), advice=advice))
    notebook = json.loads(text)
    ids = notebook["metadata"][METADATA_KEY]["questions"]
    return notebook_text([cell, *notebook["cells"]], ids)
