"""Where explorers are shown, for tests and the benchmark: a plain page, and JupyterLab."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from explorer_cases import BOOK, NAMES

LAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # Draw cells that are out of view.
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
# Colab's own versions. Then what they need besides, and what lets JupyterLab draw them.
COLAB = [
    *("ipywidgets==7.7.1", "ipykernel==6.17.1", "ipython==7.34.0", "jupyter_client==7.4.9"),
    *("traitlets==5.7.1", "ipython_genutils", "backcall", "pickleshare", "decorator"),
    *("entrypoints", "nest_asyncio", "jupyterlab_widgets>=1.1.11,<2"),
]


def page_size(html):
    """The bytes that an explorer adds to its page, with the shared script and stylesheet."""
    shared = sum(path.stat().st_size for path in (BOOK / "_static").glob("explorer.*"))
    return shared + len(html.encode("utf-8"))


def write_page(folder, parts):
    """A plain page of these fragments, with the book's script and stylesheet."""
    static = (BOOK / "_static").as_uri()
    path = folder / "explorers.html"
    path.write_text(
        f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Explorers</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="{static}/explorer.css"><script src="{static}/explorer.js"></script>
<body style="font-family: sans-serif; line-height: 1.65; max-width: 750px; margin: 16px">
<main><h1>Explorers</h1>{"".join(parts)}</main></body></html>""",
        encoding="utf-8",
    )
    return path


def uncover(page):
    """Skip each guess that a page of the book asks for, so that its results show."""
    page.evaluate("document.querySelectorAll('.predict-cover button').forEach(b => b.click())")


def install_colab_kernel(folder):
    """Make a JupyterLab in this folder run its notebooks on Colab's versions."""
    packages, data = folder / "colab", folder / "jupyter_data_dir"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", packages, *COLAB], check=True)
    shutil.copytree(packages / "share/jupyter/labextensions", data / "labextensions")
    kernel = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "env": {"PYTHONPATH": str(packages)},
        "display_name": "Colab's versions",
        "language": "python",
    }
    (data / "kernels/python3").mkdir(parents=True)
    (data / "kernels/python3/kernel.json").write_text(json.dumps(kernel), encoding="utf-8")


@contextmanager
def lab_server(folder):
    """A JupyterLab of our own, on a copy of the explorers' notebook. Yields its address."""
    shutil.copy(BOOK / "explorers.ipynb", folder)
    shutil.copytree(BOOK / "data", folder / "data")
    for plugin, settings in LAB_SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
    environment = {
        **os.environ,
        **{name: str(folder / name.lower()) for name in homes},
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTER_PREFER_ENV_PATH": "0",  # A kernel in this folder comes first.
        "JUPYTER_TOKEN": token,
    }
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={port}", "--port-retries=0", "--expose-app-in-browser"),
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = folder / "lab.log"
    with log.open("wb") as out:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (text := log.read_text(encoding="utf-8")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{text}")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/explorers.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def running_notebook(browser, folder):
    """The explorers' notebook in JupyterLab, after Run All Cells."""
    with lab_server(folder) as address:
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(60_000)
        page.goto(address)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        page.wait_for_function(f"{session}?.kernel?.status === 'idle'")
        page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")
        page.locator(".rcv-explorer .rcv-sentence p").nth(len(NAMES)).wait_for(timeout=300_000)
        yield page
        page.close()


def lab_explorer(page, title):
    box = page.locator(".rcv-explorer").filter(has=page.get_by_text(title, exact=True))
    box.scroll_into_view_if_needed()
    return box
