"""The assignments of docs/teaching.md, done from start to end with mouse and keys."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

TEACHING = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
SIMILAR = ",A,B,C,D\nA,1,0.9,0.6,0.2\nB,0.9,1,0.7,0.1\nC,0.6,0.7,1,0.3\nD,0.2,0.1,0.3,1\n"


def link(words):
    return re.search(rf"\[{words}\]\(.*?(\?.*?)\)", TEACHING.partition("## Four assign")[2])[1]


def check(cutter, merges):
    for at, merge in enumerate(merges, start=1):
        for part, text in zip(
            ("first cluster", "second cluster", "height"), merge.split(), strict=True
        ):
            cutter.page.get_by_label(f"Merge {at}, {part}").fill(text)
    cutter.press("Check")
    return cutter.page.locator(".verdict")


@pytest.mark.also_on_the_site
def test_us_arrests_scaled_against_unscaled(cutter):
    page = cutter.open(link("US arrests")).page
    cutter.press("Pin these clusters")
    expect(page.locator("#moved")).to_contain_text("Nobody moved")
    page.get_by_label("Standardise").click()
    for _ in range(2):
        expect(page.locator("#moved")).to_contain_text("19 of 50 moved. Adjusted Rand index 0.37")
        expect(page.locator("#moves")).to_contain_text("Colorado, Texas")
        cutter.expect_address(standardise="0")
        cutter.idle().reload()


def test_a_similarity_matrix_checked(cutter):
    expect(cutter.open(link("Your data")).button("Cluster this")).to_be_visible()
    cutter.paste(SIMILAR)
    cutter.expect_address(data="own", scale="similarity")
    cutter.type_into("Similarity", "0.5")
    cutter.expect_clusters(2)
    cutter.press("Learn")
    cutter.page.get_by_role("button", name="Check my working").click()
    expect(cutter.page.get_by_role("group", name="The data")).to_contain_text("A10.90.60.2")
    expect(check(cutter, ["A B 0.9", "A C 0.6"])).to_have_class(re.compile("wrong"))
    expect(check(cutter, ["A B 0.9", "A C 0.7", "A D 0.3"])).to_contain_text("All right")


def test_upgma_on_the_five_bacteria(cutter):
    cutter.open(link("Five bacteria"))
    verdict = check(cutter, ["a b 8.5", "a e 11", "c d 14", "a c 16.5"])
    expect(verdict).to_contain_text("All right")


def test_bray_curtis_with_its_heat_map_and_then_ward(cutter):
    page = cutter.open(link("Dune meadows")).page
    expect(page.locator("#scatter-menu summary")).to_have_text("Heat map")
    expect(cutter.status).to_contain_text("at height 0.5938")
    cutter.button("Ward").click(force=True)
    cutter.press("Square-root the distances")
    cutter.expect_address(root="1", linkage="ward")
    page.locator("#distance-menu summary").click()
    cutter.press("Log")
    cutter.expect_address(transform="log", linkage="ward")


def test_an_empty_site_is_left_out_in_one_click(cutter):
    cutter.show("site,a,b,c\ns1,1,2,0\nbare,0,0,0\ns3,4,1,1\ns4,0,3,3\ns5,1,1,7")
    cutter.page.locator("select[name=metric]").select_option("braycurtis")
    cutter.press("Leave out bare")
    cutter.expect_address(metric="braycurtis")
    expect(cutter.page.locator("#context")).to_contain_text("4 rows")


@pytest.mark.also_on_the_site
def test_gaps_words_and_a_pin_outlast_a_reload(cutter):
    page = cutter.open().page
    cutter.paste("name,colour,size,legs\nant,red,1,6\nbee,red,,6\ncat,black,40,4\neel,grey,70,0")
    cutter.press("Pass over missing cells, as R does")
    cutter.expect_address(data="own")
    page.get_by_role("tab", name="Compare").click()
    cutter.press("A pinned result", "Pin these clusters")
    page.locator("select[name=metric]").select_option("gower")
    cutter.expect_address(metric="gower")
    cutter.idle().reload()
    expect(page.locator("#context")).to_contain_text(re.compile("as categories.*1 missing cell"))
    expect(page.locator(".sides-named")).to_contain_text("Pinned Euclidean distance, unscaled, on")


@pytest.mark.also_on_the_site
def test_resampling_can_be_cancelled_and_finds_blobs_stable(cutter):
    page = cutter.open("?data=noise&n=10000&tab=where").page
    cutter.press("Resample the rows")
    expect(page.get_by_label("Progress")).to_have_attribute("value", re.compile(r"\d"))
    cutter.press("Cancel")
    expect(page.get_by_label("Progress")).to_be_hidden()
    expect(page.locator("#stability")).to_be_hidden()
    cutter.open(link("blobs")).press("Resample the rows")
    expect(page.locator("#stability li")).to_contain_text(["highly stable"] * 3)
