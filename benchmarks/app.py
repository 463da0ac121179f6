"""How long the app takes, in Chromium, to show its first answer and to reopen a kept one.

python benchmarks/app.py
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import evidenceqa as eq
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.display.formats import export

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from workbench_server import Server, launch_chromium, new_page

QUESTIONS = ("Does sumatriptan relieve migraine?", "Is rizatriptan better than sumatriptan?")


def until_shown(page, action, question):
    start = time.perf_counter()
    action()
    page.wait_for_function("text => document.querySelector('h1')?.textContent === text", arg=question)
    return time.perf_counter() - start


def main():
    saved = [export(eq.ask(question, fetch_cohen("Triptans")), "a.json") for question in QUESTIONS]
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as driver,
        Server("app", Path(folder), "http://127.0.0.1:9") as server,
    ):
        browser, firsts = launch_chromium(driver, shutil.which("chromium")), []
        for _ in range(3):
            page, _ = new_page(browser)
            address = f"{server.url}/?token={server.token}"
            firsts.append(
                until_shown(page, lambda p=page, to=address: p.goto(to), eq.load_sample().questions[0])
            )
            time.sleep(2)
        print(f"The first answer, in a new browser: {', '.join(f'{each:.1f} s' for each in firsts)}")
        page.get_by_role("button", name="Saved answer").click()
        for question, content in zip(QUESTIONS, saved, strict=True):
            file = {"name": "a.json", "mimeType": "text/plain", "buffer": content}
            until_shown(page, lambda f=file: page.locator("[type=file]").last.set_input_files(f), question)
        page.get_by_role("button", name="My questions").click()
        buttons = [(page.get_by_role("button", name=each, exact=True), each) for each in QUESTIONS * 3]
        reopened = [until_shown(page, button.click, question) for button, question in buttons]
        print(
            f"A kept answer of 50 records: {statistics.median(reopened):.2f} s, at most {max(reopened):.2f} s"
        )
        print(f"A reload: {until_shown(page, page.reload, QUESTIONS[1]):.1f} s")


if __name__ == "__main__":
    main()
