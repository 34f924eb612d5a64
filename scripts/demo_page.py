"""Drives the demo in Chromium, for its tests and for the README's pictures."""

from __future__ import annotations

import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from triadbot.game.grid import write_trio
from triadbot.game.grid_text import read_grid

# The headless shell comes first, since it takes far less CPU than a whole browser.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, _BROWSERS)), None)
PATIENCE = 40_000
PHONE, DESKTOP = (390, 720), (1280, 800)

# No name resolves, so the browser reaches nothing but the demo.
_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]


class Demo:
    """Runs `triadbot demo` as a process, which keeps its database in the given directory."""

    def __init__(self, directory: Path) -> None:
        self.directory, self.url = directory, ""
        self.errors = directory / "errors.txt"

    def __enter__(self) -> Demo:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        command = [sys.executable, str(Path(__file__).parents[1] / "bot.py"), "demo", "--no-browser"]
        with self.errors.open("a") as errors:
            self._process = subprocess.Popen(
                command, cwd=self.directory, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        if not (self._process.stdout and (line := self._process.stdout.readline())):
            raise RuntimeError(f"The demo did not start: {self.errors.read_text()}")
        self.url = line.split()[-1]

    def stop(self) -> int:
        """Stops the demo as Ctrl-C does, and returns its exit status."""
        with self._process as process:
            process.send_signal(signal.SIGINT)
            try:
                return process.wait(PATIENCE / 1000)
            finally:
                process.kill()


class Window:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.box = page.get_by_role("textbox", name=re.compile("^(Message|메시지)$"))
        self.status = page.get_by_role("status")
        self.grid = page.locator('article img[alt^="1: "]').last

    def message(self, words: str | re.Pattern[str]) -> Locator:
        """Waits for a message with these words, and returns the newest one."""
        found = self.page.get_by_role("article").filter(has_text=words).last
        expect(found).to_be_visible()
        return found

    def button(self, label: str) -> Locator:
        return self.page.get_by_role("log").get_by_role("button", name=label, exact=True).last

    def press(self, *labels: str) -> None:
        for label in labels:
            self.button(label).click()

    def channel(self, name: str) -> Locator:
        return self.page.locator("#channels a").filter(has_text=name).first

    def go_to(self, name: str) -> None:
        if self.page.locator("#menu").is_visible():
            self.page.locator("#menu").click()
        self.channel(name).click()
        expect(self.page.locator("#title")).to_contain_text(name)

    def send(self, text: str) -> None:
        self.box.fill(text)
        self.box.press("Enter")

    def haps(self) -> list[str]:
        """Returns the Haps of the newest grid in play, which it reads from the picture's alt text."""
        alt = self.grid.get_attribute("alt") or ""
        return [write_trio(hap) for hap in read_grid(alt.replace("; ", "\n")).haps]


@contextmanager
def open_browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER, args=_OFFLINE) as browser:
        yield browser


def open_window(browser: Browser, address: str, size: tuple[int, int] = DESKTOP, scale: int = 1) -> Window:
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale)
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.goto(address)
    expect(page.locator("#channels a").first).to_be_attached()
    return Window(page)
