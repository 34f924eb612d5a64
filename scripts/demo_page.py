"""Drives the demo in Chromium, for its tests and for the README's pictures."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

from triadbot.game.grid import write_trio
from triadbot.game.grid_text import read_grid

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE = 30_000

# No name resolves, so the browser reaches nothing but the demo.
_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]


class DemoPage:
    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def last(self) -> Locator:
        return self.page.get_by_role("article").last

    def message(self, words: str | re.Pattern[str], within: int = PATIENCE) -> Locator:
        """The newest message with these words, once there is one."""
        found = self.page.get_by_role("article").filter(has_text=words).last
        expect(found).to_be_visible(timeout=within)
        return found

    def haps(self) -> list[str]:
        """Those of the newest grid in play, read from its alt text."""
        alt = self.page.locator('article img[alt^="1: "]').last.get_attribute("alt") or ""
        return [write_trio(hap) for hap in read_grid(alt.replace("; ", "\n")).haps]

    def view_as(self, name: str) -> None:
        with self._acting():
            self.page.get_by_role("combobox", name="Viewing as").select_option(label=name)

    def type(self, text: str) -> None:
        self.page.get_by_role("textbox", name="Message", exact=True).fill(text)
        self._send()

    def run(self, command: str, **options: str) -> None:
        keys = self.page.keyboard
        self.page.get_by_role("textbox", name="Message", exact=True).click()
        keys.type(f"/{command}")
        self.page.get_by_role("option", name=f"/{command}").first.click()
        for name, value in options.items():
            field = self.page.get_by_label(re.compile(rf"^{name}(, required)?$"))
            if not field.count():
                choice = self.page.get_by_role("option", name=re.compile(rf"^{name}\b"))
                if not choice.count():
                    self.page.get_by_role("button", name=re.compile(r"^\+\d")).click()
                choice.click()
            field.click()
            keys.type(value)
            if field.get_attribute("role") == "combobox":
                self.page.get_by_role("option", name=re.compile(re.escape(value))).last.click()
        self._send()

    def press(self, label: str, message: Locator | None = None) -> None:
        with self._acting():
            (message or self.page.get_by_role("log")).get_by_role("button", name=label, exact=True).last.click()

    def _send(self) -> None:
        with self._acting():
            self.page.get_by_role("button", name="Send", exact=True).click()

    @contextmanager
    def _acting(self) -> Iterator[None]:
        with self.page.expect_response(lambda response: response.request.method == "POST" and "action" in response.url):
            yield
        self.page.wait_for_timeout(300)


@contextmanager
def open_demo(directory: Path, width: int = 1100, height: int = 900, scale: int = 1) -> Iterator[DemoPage]:
    """Runs `triadbot demo` in `directory`, which gets its database."""
    command = [sys.executable, str(Path(__file__).parents[1] / "bot.py"), "demo", "--no-browser"]
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = demo.stdout.readline().split()[-1] if demo.stdout else ""
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=BROWSER, args=_OFFLINE)
                page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
                page.set_default_timeout(PATIENCE)
                page.goto(url)
                driver = DemoPage(page)
                driver.message("Welcome to Triad Hunt")
                yield driver
                browser.close()
        finally:
            demo.terminate()
