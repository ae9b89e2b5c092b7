"""Uses `report.html` in headless Chromium, as a person would."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

CHROMIUM, SCENARIO = sys.argv[1:]
ADDRESS = Path("report.html").resolve().as_uri()
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
SELECTED = '#list [aria-selected="true"]'


def brightness(page: Page) -> int:
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return int(colour[len("rgb(") :].split(",")[0])


def shop(page: Page) -> None:
    report = json.loads(Path("report.json").read_text())
    findings, total = report["findings"], len(report["findings"]) + len(report["accepted"])

    def expect_count(number: int) -> None:
        expect(page.locator("#count")).to_have_text(f"{number} of {total} findings")

    expect_count(sum(it["level"] != "note" for it in findings))
    assert brightness(page) > 200

    # From here on the keyboard alone. The first stop is the chart's first kind.
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    rotten = [it for it in findings if it["kind"] == "fully-rotten"]
    expect_count(sum(it["level"] != "note" for it in rotten))
    while page.evaluate("document.activeElement.id") != "theme":
        page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert brightness(page) < 50
    for key in ["Tab", "Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    expect_count(len(rotten))

    page.keyboard.press("/")
    page.keyboard.type("support/")
    expect_count(sum("support/" in it["at"]["path"] for it in rotten))
    page.keyboard.press("Control+a")
    page.keyboard.type("test_rotten.py::test_empty_loop")
    page.keyboard.press("Enter")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    expect(page.locator(f"{SELECTED} .name")).to_have_text("test_empty_loop")
    expect(page.locator("mark.ran")).to_have_text(["assert cart.total() == 10"])
    expect(page.locator("mark.cause")).to_have_text(["for line in cart.receipt_lines()"])
    expect(page.locator("mark.missed")).to_have_text(["assert line", 'assert line.endswith("4")'])

    # The address is a link to the finding, and the theme follows the system's.
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator(f"{SELECTED} .name")).to_have_text("test_empty_loop")
    assert brightness(page) < 50
    expect(page.locator("#extras")).to_contain_text("in test_old is gone")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def links(page: Page) -> None:
    name, search = page.locator(f"{SELECTED} .name"), page.locator("#search")
    first = name.inner_text()
    search.fill("test_long")
    expect(name).to_have_text("test_long")
    link = page.url

    page.go_back()
    expect(name).to_have_text(first)
    expect(search).to_have_value("")
    for arrive in [lambda: page.goto(link), page.reload]:
        arrive()
        expect(name).to_have_text("test_long")
        expect(search).to_have_value("test_long")
    expect(page.locator("#detail")).to_contain_text("lines not shown")

    page.goto(ADDRESS + "#0123")
    expect(page.locator("#detail")).to_contain_text("This link is dead")
    expect(page.locator(SELECTED)).to_have_count(0)

    search.fill("test_sound")
    expect(page.locator("#detail")).to_contain_text("test_a.py::test_sound passed, no finding")
    search.fill("test_a.py:12")
    expect(name).to_have_text("test_mixed")
    expect(page.locator("mark.ran")).to_have_text(['assert len("tea") == 3'])
    search.fill("test_a.py:7")
    expect(page.locator("pre.message")).to_contain_text("red")
    expect(page.locator("pre.message")).not_to_contain_text("[31m")

    expect(page.locator("#partial")).to_contain_text("1 test did not run")
    expect(page.locator("#unobserved")).to_contain_text("1 passing test")
    expect(page.locator("#command li")).to_contain_text(["pytest -q -k 'not slow'", "test_big.py"])
    expect(page.locator("#command time")).to_have_count(2)

    page.set_viewport_size({"width": 380, "height": 600})
    search.fill("")
    page.locator("#row-1").click()
    expect(page.locator("#detail h2")).to_be_in_viewport()


def markup(page: Page) -> None:
    expect(page.locator("#project")).to_have_text("<h1>")
    expect(page.locator("#failure")).to_contain_text("exited with status 1")
    for text in ["</script><img src=x onerror=alert(1)>", "<svg onload=alert(2)>"]:
        expect(page.locator("#detail")).to_contain_text(text)
        expect(page.locator("#detail")).to_contain_text("test_<b>&'%0A,é [x](y)|`.py")
        assert page.locator("img, svg, b, i, u").count() == 0
        page.keyboard.press("j")
    expect(page.locator("mark.ran")).to_have_text(['assert len("😀<!--")'])
    expect(page.locator("mark.cause")).to_have_text(['for x in "</script>```\\"😀"[:0]'])


def clean(page: Page) -> None:
    expect(page.locator("h1")).to_have_text("No findings")
    page.keyboard.press("End")
    expect(page.locator("#detail")).to_contain_text("found nothing")


def many(page: Page) -> None:
    expect(page.locator("#count")).to_have_text("5,000 of 5,000 findings")
    page.keyboard.press("End")
    expect(page.locator(SELECTED)).to_be_in_viewport()
    expect(page.locator("#detail")).to_contain_text("tests/test_49.py:218")
    assert page.locator("*").count() < 1000
    page.locator("#list").evaluate("list => list.scrollTop = list.scrollHeight / 2")
    page.locator("#row-2502").click()
    expect(page.locator("#detail")).to_contain_text("tests/test_25.py:6")
    page.locator("#search").fill("test_07.py")
    expect(page.locator("#count")).to_have_text("100 of 5,000 findings")


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
    tab = browser.new_page(viewport={"width": 1280, "height": 800}, color_scheme="light")
    troubles: list[object] = []
    tab.on("pageerror", lambda error: troubles.append(error))
    tab.on("console", lambda message: troubles.append(message.text))
    tab.on("request", lambda it: troubles.extend([it.url] * (not it.url.startswith(ADDRESS))))
    tab.goto(ADDRESS)
    {it.__name__: it for it in [shop, links, markup, clean, many]}[SCENARIO](tab)
    assert not troubles, troubles
