"""The widget in a real JupyterLab, on loopback."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest

expect = pytest.importorskip("playwright.sync_api").expect
PATIENCE = 60_000  # milliseconds
expect.set_options(timeout=PATIENCE / 3)

CELLS = [
    "import partlat\nw = partlat.explore('abcd')\nw",
    "other = partlat.explore('xyz')\nother",
    "print('read', *w.selection, w.mode, w.metric, w.result.holds, other.selection)",
    "def steps(a, b):\n    return partlat.exact(a, b, 'hops')\n\n"
    "w.selection, w.mode, w.metric = ['a|bcd', 'ac|b|d'], 'join', steps",
    "print('drawn', w.metric.__name__, len(w.diagram._scene.readings), w.result.count)",
]


@pytest.fixture(scope="module")
def lab(need, tmp_path_factory):
    """A server of this test's own. Gives its folder, and the address of a notebook in it."""
    need("chromium")
    home = tmp_path_factory.mktemp("lab")
    kinds = ("JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_WORKSPACES")
    folders = {f"{kind}_DIR": str(home / kind) for kind in (*kinds, "JUPYTERLAB_SETTINGS")}
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = {**os.environ, **folders, "IPYTHONDIR": str(home / "ipython")}
    with (home / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (notes := list((home / "JUPYTER_RUNTIME").glob("jpserver-*-open.html"))):
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        facts = notes[0].with_name(notes[0].name.replace("-open.html", ".json"))
        port = json.loads(facts.read_text())["port"]
        yield home, lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}&reset"
    finally:
        server.terminate()
        server.wait(30)


def open_notebook(browser, address):
    page = browser.new_page(viewport={"width": 1400, "height": 2400})
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    return page


def do(page, command, **arguments):
    page.evaluate(
        "async (call) => { await jupyterapp.commands.execute(...call) }", [command, arguments]
    )


def run(page, cell):
    page.evaluate("(i) => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", cell)
    do(page, "notebook:run-cell")


def assert_prints(page, cell, text):
    """Jupyter holds a change back while an earlier one is under way, so a cell may overtake it."""
    printed = page.locator(".jp-Notebook .jp-Cell").nth(cell).locator(".jp-OutputArea-output")
    for _ in range(5):
        run(page, cell)
        if printed.inner_text().strip() == text:
            break
    expect(printed).to_have_text(text)


@pytest.mark.slow
def test_the_widget_in_jupyterlab(browser, lab, visit):
    home, address = lab
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), home / "live.ipynb")
    page, faults = open_notebook(browser, address("live.ipynb")), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    run(page, 0)
    run(page, 1)
    first, second = (page.locator(".partlat-explorer").nth(i) for i in range(2))
    still = page.locator("img[class^=partlat-]").first
    bare = still.get_attribute("src")

    # From the browser to Python. Typed letters must not become JupyterLab's commands.
    first.get_by_role("button", name="ab|cd", exact=True).click()
    page.keyboard.type("/abcd\nac|bd\n")
    first.get_by_label("Metric", exact=True).select_option("mirkin")
    assert_prints(page, 2, "read ab|cd abcd ac|bd collinear mirkin False ()")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(len(CELLS))

    # From Python to the browser, with a metric that the page had not had.
    run(page, 3)
    expect(first.locator("h2")).to_have_text("3 join paths")
    expect(first.locator(".metrics .name").last).to_have_text("steps")
    expect(second.locator("h2")).to_have_text("Pick two partitions")
    first.get_by_role("button", name="Next path").click()
    assert_prints(page, 4, "drawn steps 2 3")

    do(page, "apputils:change-theme", theme="JupyterLab Dark")
    dark = "rgb(20, 23, 28)"
    expect(first.locator(".explorer")).to_have_css("background-color", dark)

    # The still is hidden while the widget lives, and follows it.
    expect(still).to_be_hidden()
    expect(still).not_to_have_attribute("src", bare)
    page.wait_for_timeout(1500)
    sizes = []
    for _ in range(2):
        do(page, "docmanager:save")
        sizes.append((home / "live.ipynb").stat().st_size)
    assert sizes[0] == sizes[1] < 150_000
    assert not faults
    page.close()

    # A reader who has only the file sees the pictures, in JupyterLab and in an export.
    (home / "copy.ipynb").write_bytes((home / "live.ipynb").read_bytes())
    page = open_notebook(browser, address("copy.ipynb"))
    expect(page.get_by_alt_text("The 15 partitions of abcd")).to_be_visible()
    page.close()
    export = [sys.executable, "-m", "nbconvert", "--to=html", "--template=basic", "copy.ipynb"]
    subprocess.run(export, cwd=home, check=True, capture_output=True)
    picture = visit(home / "copy.html").get_by_alt_text("The 15 partitions of abcd")
    assert picture.is_visible() and picture.evaluate("image => image.naturalWidth") > 300
