"""Take the picture of the explorer, docs/pictures/explorer.png. It needs Chromium on the PATH."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import partlat

TARGET = Path(__file__).parent / "pictures" / "explorer.png"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def main() -> None:
    """Click three partitions that are collinear under vi, and then switch to mirkin."""
    chromium = shutil.which("chromium") or sys.exit("chromium is not installed")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved = partlat.explore("abcd", nodes="both").save(Path(folder) / "page.html")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        window = {"width": 1100, "height": 720}
        page = browser.new_page(viewport=window, device_scale_factor=1.5, offline=True)
        page.goto(saved.as_uri())
        for name in ("ab|cd", "abcd", "ac|bd"):
            page.get_by_role("button", name=name, exact=True).click()
        page.locator(".metrics").get_by_text("mirkin").click()
        page.mouse.move(0, 0)
        page.screenshot(path=TARGET)


if __name__ == "__main__":
    main()
