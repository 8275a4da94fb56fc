"""The built book, as files and in a browser. `make site` builds it first."""

import json
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from invpac.claims import RESULTS
from invpac.publishing import ROOT, chapters

SITE = ROOT / "_build" / "html"
PAGES = sorted(path.stem for path in (ROOT / "book").iterdir() if path.suffix in (".md", ".ipynb"))
PHONE = {"width": 375, "height": 700}


def url(name):
    return (SITE / "book" / f"{name}.html").as_uri()


@pytest.fixture(scope="module")
def soups():
    paths = [path for path in SITE.rglob("*.html") if "_static" not in path.parts]
    return {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in paths}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no Chromium on PATH, so the browser tests did not run")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A phone-sized page, which fails the test if it errs or asks for anything outside the book."""
    page, trouble = browser.new_page(viewport=PHONE), []
    page.route(lambda address: not address.startswith("file:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error.message))
    yield page
    page.close()
    assert not trouble


def test_no_link_is_dead(soups):
    anchors = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in soups.items()}
    dead = []
    for path, soup in soups.items():
        for tag in soup.select("a[href], img[src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            lost = link.fragment and unquote(link.fragment) not in anchors.get(target, ())
            if not link.scheme and (not target.exists() or lost):
                dead.append((path.name, link.geturl()))
    assert not dead


def test_claims_json_covers_every_result_and_points_at_its_cell(soups):
    claims = json.loads((SITE / "claims.json").read_text(encoding="utf-8"))
    numbered = {(paper, item) for paper, items in RESULTS.items() for item in items}
    assert len(numbered) == 30
    assert numbered <= {(claim["paper"], claim["item"]) for claim in claims}
    for claim in claims:
        line = soups[SITE / "book" / f"{claim['chapter']}.html"].find(id=claim["anchor"])
        assert claim["statement"] in line.text


def test_results_carry_the_papers_numbers(soups):
    for name, title in [("theorem-9", "Theorem 9"), ("elesedy-5-2", "Corollary C.2")]:
        titles = soups[SITE / "book" / f"{name}.html"].select(".proof .caption-number")
        assert title in [tag.text.strip() for tag in titles]


@pytest.mark.parametrize("name", chapters())
def test_a_chapter_is_light_and_downloadable_and_its_figures_are_described(soups, name):
    path = SITE / "book" / f"{name}.html"
    assert path.stat().st_size < 2_000_000
    assert soups[path].select(f'a[href$="_sources/book/{name}.ipynb"]')
    pictures = soups[path].select(".cell_output img")
    assert pictures
    for picture in pictures:
        assert len(picture["alt"].split()) >= 5
        assert picture.find_parent("figure").figcaption.text.strip()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_renders_offline_on_a_phone(page, name):
    page.goto(url(name))
    if page.locator(".math").count():
        page.evaluate("MathJax.startup.promise")
    assert page.locator(".math:not(:has(mjx-container))").count() == 0
    assert page.locator("mjx-merror, [mathcolor=red]").count() == 0
    assert "???" not in page.inner_text("article")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_checks_and_tables_keep_the_pages_ink_in_the_dark_theme(page):
    page.emulate_media(color_scheme="dark")
    page.goto(url("theorem-1"))
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    inks = [
        page.locator(selector).first.evaluate("tag => getComputedStyle(tag).color")
        for selector in ("section > p", ".invpac-check", ".invpac-table td")
    ]
    assert len(set(inks)) == 1


def test_search_finds_the_one_inclusion_graph(page):
    page.goto((SITE / "search.html").as_uri() + "?q=one-inclusion")
    page.wait_for_selector('#search-results a[href*="lemma-1"]')
    assert page.locator("#search-results li").count() > 1


def test_the_mobile_menu_opens(page):
    page.goto(url("intro"))
    link = page.locator('nav a[href="notation.html"]:visible')
    assert link.count() == 0
    page.locator("button.primary-toggle:visible").first.click()
    link.first.click()
    assert page.url == url("notation")


def test_a_solution_unfolds(page):
    page.goto(url("theorem-2"))
    solution = page.locator(".solution").first
    folded = solution.bounding_box()["height"]
    solution.locator(".admonition-title").first.click()
    page.wait_for_function(
        "h => document.querySelector('.solution').offsetHeight > h + 100", arg=folded
    )
    assert "def by_orbit" in solution.inner_text()


def test_sliders_change_their_pictures_from_the_keyboard(page, soups):
    names = [
        name for name in chapters() if soups[SITE / "book" / f"{name}.html"].select("[type=range]")
    ]
    assert len(names) >= 5
    for name in names:
        page.goto(url(name))
        for slider in page.locator(".invpac-slider").all():
            frames = []
            for key in ("Home", "ArrowRight"):
                slider.locator("input").press(key)
                frames.append(slider.locator("img:visible").get_attribute("src"))
            assert frames[0] != frames[1]
