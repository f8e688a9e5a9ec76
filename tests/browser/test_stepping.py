"""Restart, Back, Step, Play, and their keys."""

import numpy as np
import pytest
from playwright.sync_api import expect

SIX = "?data=six-values&linkage=single"


def highest_branch(cutter):
    lines = cutter.layer("dendrogram", "lines")
    return round(max(np.nanmax(np.array(line["ys"], dtype=float)) for line in lines), 6)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_after_restart_the_tree_grows_one_join_a_step(cutter):
    cutter.open(SIX).press("Restart")
    cutter.expect_clusters(6)
    assert highest_branch(cutter) == cutter.line == 0.5
    cutter.press("Step", "Step", "Step")
    expect(cutter.status).to_contain_text("Merge 3 of 5: {1, 2} joins {4} at height 2")
    assert highest_branch(cutter) == cutter.line == 2.5
    cutter.expect_address(step="3", future="0")
    cutter.press("Back")
    cutter.expect_clusters(4)


def test_the_switch_and_the_line_both_reveal_the_merges_to_come(cutter):
    cutter.open(SIX).press("Restart")
    switch = cutter.page.get_by_role("switch", name="Merges to come")
    switch.check()
    assert highest_branch(cutter) == 4
    switch.uncheck()
    assert highest_branch(cutter) == 0.5
    cutter.grab_line()
    assert highest_branch(cutter) == 4
    expect(switch).to_be_checked()


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_keys_step_and_play_even_after_a_button_was_clicked(cutter):
    cutter.open(SIX).press("Restart")
    for key, k in [("ArrowRight", 5), ("ArrowRight", 4), ("ArrowLeft", 5)]:
        cutter.page.keyboard.press(key)
        cutter.expect_clusters(k)
    cutter.page.keyboard.press("Space")
    expect(cutter.button("Pause")).to_be_visible()
    cutter.page.keyboard.press("Space")
    expect(cutter.button("Play")).to_be_visible()


def test_play_runs_to_the_end_at_the_chosen_speed(cutter):
    cutter.open("?data=blobs&n=500&step=0")
    cutter.page.get_by_label("Speed").select_option("2000")
    cutter.press("Play")
    cutter.expect_clusters(1)
    expect(cutter.button("Play")).to_be_visible()
    cutter.expect_address(step="499")


def test_the_slider_moves_over_the_merges(cutter):
    box = cutter.open(SIX).page.get_by_label("Merges made").bounding_box()
    cutter.page.mouse.click(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
    cutter.expect_clusters(2)
    cutter.expect_address(step="4")
