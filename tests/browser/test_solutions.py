"""Worked solutions from Share, on paper and on slides, and problems opened by their codes."""

import re
import string

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.model.clustering import cluster
from app.model.settings import Recipe
from app.reading.dataset import Dataset
from app.text.widths import ems
from app.views.slides import slides
from app.views.solution import solution_page

A4_WITHIN_MARGINS = 680  # pixels. Letter is wider
_STICKING_OUT = """([frames, parts]) => [...document.querySelectorAll(frames)].flatMap((frame) => {
    const room = frame.getBoundingClientRect()
    return [...frame.querySelectorAll(parts)].filter((each) => {
        const box = each.getBoundingClientRect()
        const over = [room.left - box.left, box.right - room.right, box.bottom - room.bottom]
        return Math.max(...over) > 2 || (each.matches("h1, h2") && each.scrollWidth > box.width + 2)
    }).map((each) => each.textContent.trim().slice(0, 80))
})"""
_OVERLAPPING = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
    const texts = [...svg.querySelectorAll("text")].map((x) => [x.textContent, x.getBBox()])
    return texts.flatMap(([text, a], at) => texts.slice(at + 1).filter(([, b]) =>
        a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 8
    ).map(([other]) => [text, other]))
})"""
_MEASURE_CHARACTERS = """(characters) => {
    const context = document.createElement("canvas").getContext("2d")
    return characters.map((character) => ["serif", "monospace"].map((fallback) => {
        context.font = `1000px Inter, ${fallback}`
        return context.measureText(character).width / 1000
    }))
}"""


@pytest.mark.also_on_the_site
def test_share_saves_the_solution_and_the_slides_of_the_view_on_screen(cutter, visitor, tmp_path):
    cutter.show("1 2 4 8 11 12")
    cutter.drag_line(3.5)
    cutter.expect_clusters(2)
    cutter.choose("Share")
    reader = visitor(java_script_enabled=False).page  # any request of its own fails the test
    for button in ("Page", "Slides"):
        (file := tmp_path / f"{button}.html").write_bytes(cutter.download(button))
        reader.goto(file.as_uri())
        expect(reader.get_by_role("heading", name="Merge 4:")).to_have_text(
            "Merge 4: 8 and {11, 12}, at height 3"
        )
        expect(reader.locator(".clusters li")).to_have_text(["1, 2, 4", "8, 11, 12"])
    reader.keyboard.press("Space")
    expect(reader.get_by_role("heading", name="Merge 1:")).to_be_in_viewport()


@pytest.mark.also_on_the_site
def test_a_code_from_a_sheet_opens_its_problem(cutter):
    cutter.open("?data=practice-points-ties&seed=20&linkage=ward&scale=scipy&tab=practice")
    codes = re.findall(r'class="code">(.*?)<', cutter.download("Sheet of four").decode())
    cutter.open("?data=iris&tab=learn")
    cutter.type_into("Code from a sheet", codes[2].replace("22", "23", 1))
    expect(cutter.page.get_by_role("alert")).to_contain_text("has a wrong letter or digit")
    cutter.type_into("Code from a sheet", codes[2].lower().replace("-", " "))
    panel = cutter.page.get_by_role("tabpanel")
    expect(panel).to_contain_text("Practice problem 22")
    expect(panel).to_contain_text("Ward linkage (heights as √(2Δ))")
    cutter.expect_clusters(5)
    cutter.page.get_by_label("Code from a sheet").fill(codes[0])
    cutter.press("Open")
    cutter.expect_address(data="practice-points-ties", seed="20", mode="hidden")
    expect(cutter.reload().page.get_by_role("tabpanel")).to_contain_text("Practice problem 20")


def awkward(kind, n):
    rng = np.random.default_rng(n)
    points, name, recipe = {
        "plain": (rng.integers(99, size=(n, 2)), "P{}", Recipe()),
        "tied": (np.eye(n), "Weather station {}", Recipe(linkage="centroid", scale="similarity")),
        "huge": (
            rng.normal(size=(n, 40)) * 3e4,
            "{} MUNICIPALITY OF WOMBWELL ON THE WOLD",
            Recipe(linkage="ward"),
        ),
        "tiny": (
            rng.normal(size=(n, 3)) * 1e-7,
            "{}東京都千代田区丸の内一丁目の観測所の北側にある小さな建物",
            Recipe(linkage="ward", scale="scipy"),
        ),
        "cyrillic": (rng.integers(99, size=(n, 2)), "ЖЮЩШМ жющшмф {}", Recipe()),
    }[kind]
    features = tuple(f"Concentration of compound {at} (mg/l)" for at in range(points.shape[1]))
    names = tuple(map(name.format, range(n)))
    clustering = cluster(Dataset("W" * 90, points, features=features, names=names), recipe)
    return clustering, clustering.cut_into(3)


def load_document(page, html):
    page.set_content(html)
    page.evaluate("document.fonts.ready")


def test_estimated_widths_bound_the_embedded_font(browser):
    characters = [*string.printable[:95], *"ΔΣ√≈−·²×…’₁₂‖", *map(chr, range(0xC0, 0x180))]
    with browser.new_context() as context:
        page = context.new_page()
        load_document(page, solution_page(*awkward("plain", 5)))
        widths = page.evaluate(_MEASURE_CHARACTERS, characters)
    for character, (width, width_with_other_fallback) in zip(characters, widths, strict=True):
        if character != "ŉ":  # deprecated by Unicode, and absent from Inter
            assert width == width_with_other_fallback, character
            assert width <= ems(character), character


_DEFAULT_LAYOUT_CASES = [("plain", 30), ("tied", 12), ("huge", 5), ("tiny", 12), ("cyrillic", 5)]


@pytest.mark.parametrize(
    ("kind", "n"),
    [
        pytest.param(
            kind, n, marks=() if (kind, n) in _DEFAULT_LAYOUT_CASES else pytest.mark.exhaustive
        )
        for kind, _ in _DEFAULT_LAYOUT_CASES
        for n in (5, 12, 30)
    ],
)
def test_nothing_runs_off_the_paper_or_a_slide(browser, kind, n):
    with browser.new_context(viewport={"width": A4_WITHIN_MARGINS, "height": 900}) as context:
        page = context.new_page()
        page.emulate_media(media="print")
        load_document(page, solution_page(*awkward(kind, n)))
        assert page.evaluate(_STICKING_OUT, ["main", "table, li, p, h1, h2, text"]) == []
        assert page.evaluate(_OVERLAPPING) == []

        page.set_viewport_size({"width": 1000, "height": 700})
        load_document(page, slides(*awkward(kind, n)))
        assert page.evaluate(_STICKING_OUT, [".slide", "table, li, p, h1, h2, text"]) == []
        assert page.evaluate(_STICKING_OUT, [".slide > div > div", "table"]) == []
        assert page.evaluate(_OVERLAPPING) == []
        for paper in ("A4", "Letter"):
            pdf = page.pdf(format=paper, landscape=True)
            assert len(re.findall(rb"/Type /Page\b", pdf)) == n + 1


@pytest.mark.parametrize("make", [solution_page, slides])
def test_a_solution_is_accessible_and_fits_a_phone(browser, make):
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        page = context.new_page()
        load_document(page, make(*awkward("plain", 12)))
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []
