"""The real ``evidenceqa lab`` and ``evidenceqa app`` on loopback, and a browser that reaches no further."""

import os
import re
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]
PATIENCE_S = 90


class Server:
    """The command, run in ``folder`` with settings of its own. ``url`` has no token, and no closing slash."""

    def __init__(self, command, root, pubmed_url):
        self.folder = root / "work"
        self.folder.mkdir(exist_ok=True)
        self.log = root / "server.log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        options = ["--no-browser", f"--port={self.port}"]
        if command == "lab":
            options += ["--ip=127.0.0.1", "--allow-root", "--expose-app-in-browser"]
        own = (
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "IPYTHONDIR",
            "EVIDENCEQA_DATA",
        )
        settings = {name: str(root / name.lower()) for name in own} | {"EVIDENCEQA_PUBMED_URL": pubmed_url}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "evidenceqa", command, *options],
                cwd=self.folder,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        deadline = time.monotonic() + PATIENCE_S
        while not (token := re.search(r"token=(\w{20,})\s", self.log.read_text(errors="replace"))):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The server did not start:\n{self.log.read_text(errors='replace')}")
            time.sleep(0.2)
        self.token = token[1]
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(PATIENCE_S)


def launch_chromium(driver, path):
    return driver.chromium.launch(executable_path=path, args=QUIET)


def new_page(browser, **options):
    """A page, and the list of addresses beyond loopback that it asks for. None of them resolves."""
    page = browser.new_context(**{"viewport": {"width": 1280, "height": 1600}, **options}).new_page()
    page.set_default_timeout(PATIENCE_S * 1000)
    strays = []

    def note(request):
        address = urlsplit(request.url)
        if (
            address.scheme in ("http", "https")
            and address.hostname != "127.0.0.1"
            and request.failure != "csp"
        ):
            strays.append(request.url)

    page.on("requestfailed", note)
    return page, strays


class Lab:
    """A page of JupyterLab. Its notebooks lie in ``folder``."""

    def __init__(self, page, server):
        self.page, self.server, self.folder = page, server, server.folder

    def open(self, name, run=True):
        """Open a notebook alone, run every cell, and return its locator."""
        self.page.goto(f"{self.server.url}/lab/tree/{name}?reset&token={self.server.token}")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        if run:
            self.command("notebook:run-all-cells")
            self.show_cell(0)
        return self.page.locator(".jp-NotebookPanel:visible")

    def show_cell(self, index):
        """JupyterLab keeps only the cells near the window in the page."""
        self.page.evaluate(
            "index => jupyterapp.shell.currentWidget.content.scrollToItem(index, 'start')", index
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, values]) => { await jupyterapp.commands.execute(name, values) }", [name, arguments]
        )

    def evaluate(self, expression):
        """The ``repr`` of a Python expression in the notebook's kernel."""
        reply = self.page.evaluate(
            """async (value) => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const request = {code: "", silent: true, user_expressions: {value}};
                return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }""",
            expression,
        )
        assert reply["status"] == "ok", reply
        return reply["data"]["text/plain"]

    def set_theme(self, theme):
        """ "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def stop_kernels(self):
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
