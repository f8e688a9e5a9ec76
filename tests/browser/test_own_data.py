"""Typing, uploading, editing and downloading."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from ..app.support import workbook

FILES = Path(__file__).parents[1] / "app/files"


def upload(cutter, name):
    return cutter.upload(name, (FILES / name).read_bytes())


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_a_file_is_read_and_its_columns_can_change_roles(cutter):
    panel = upload(cutter.open("?linkage=single&k=1"), "points-semicolon-cp1252.csv")
    expect(panel).to_contain_text("5 rows, 2 features")
    expect(cutter.status).to_contain_text("{Zoé, Bob, Müller, NA} joins {007} at height 9")
    panel.get_by_label("Role of x").select_option("ignore")
    expect(cutter.status).to_contain_text("at height 7")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_a_bad_cell_changes_nothing_until_a_fix_is_chosen(cutter):
    panel = upload(cutter.open(), "problem-typo.csv")
    expect(panel.get_by_role("alert")).to_contain_text("8o")
    expect(cutter.status).to_contain_text("Merge 17 of 19")
    panel.get_by_role("button", name="Drop row").click()
    expect(cutter.status).to_contain_text("Merge 1 of 3")


def test_a_file_can_be_dropped_on_the_page(cutter):
    dropped = cutter.open().page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer()
            transfer.items.add(new File(["0 3 10 11"], "values.txt"))
            return transfer
        }"""
    )
    cutter.page.dispatch_event("#scatter", "drop", {"dataTransfer": dropped})
    expect(cutter.status).to_contain_text("{10} joins {11}")


@pytest.mark.also_on_the_site
def test_a_matrix_that_no_points_have_refuses_ward_with_the_reason(cutter):
    cutter.open("?linkage=ward").paste("0 1 1\n1 0 10\n1 10 0")
    expect(cutter.page.get_by_role("alert")).to_contain_text(
        "Ward linkage needs Euclidean geometry"
    )
    expect(cutter.button("Ward")).to_be_disabled()
    expect(cutter.page.locator("#caption")).to_contain_text("Classical scaling")


@pytest.mark.also_on_the_site
def test_a_file_of_many_chunks_arrives_whole(cutter):
    text = io.StringIO()
    np.savetxt(text, np.random.default_rng(0).random((600, 120)), delimiter=",")
    expect(cutter.open().upload("wide.csv", text.getvalue().encode())).to_contain_text(
        "600 rows, 120 features"
    )


def test_a_file_past_the_limit_is_refused_and_the_page_stays_connected(cutter, tmp_path):
    (tmp_path / "huge.csv").write_bytes(b"1,2\n" * 7_000_000)
    cutter.open().choose("Your data")
    cutter.page.locator("#file").set_input_files(tmp_path / "huge.csv")
    expect(cutter.page.get_by_role("alert")).to_contain_text("25 MB")
    cutter.choose("Single")


def test_one_visitors_data_are_not_anothers(visitor):
    first = visitor().show("1 5 20 21")
    second = visitor().open("?" + first.page.url.partition("?")[2].partition("#")[0])
    expect(second.status).to_contain_text("Merge 17 of 19")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_points_are_added_dragged_deleted_and_restored(cutter):
    cutter.open("?data=nine-points&k=1").menu("scatter", "Edit points")
    cutter.settle()
    mouse = cutter.page.mouse
    mouse.click(*cutter.on_screen("scatter", 7, 1))
    expect(cutter.status).to_contain_text("Merge 9 of 9")
    expect(cutter.status).to_contain_text("{10} at height 4")
    mouse.move(*cutter.on_screen("scatter", 7, 1))
    mouse.down()
    mouse.move(*cutter.on_screen("scatter", 7, 2), steps=5)
    expect(cutter.status).to_contain_text("{10} at height 3")  # before the release
    mouse.up()
    cutter.press("Undo")
    expect(cutter.status).to_contain_text("{10} at height 4")
    mouse.click(*cutter.on_screen("scatter", 4, 4))
    cutter.press("Delete 9")
    expect(cutter.status).to_contain_text("Merge 8 of 8")
    cutter.press("Undo", "Undo")
    cutter.expect_address(data="nine-points")


def test_metric_axes_and_the_warning_about_scale(cutter):
    cutter.open("?data=penguins&standardise=0&linkage=ward")
    expect(cutter.page.locator("#dominant")).to_contain_text("mass")
    cutter.page.get_by_label("Distance", exact=True).select_option("manhattan")
    cutter.expect_address(metric="manhattan", linkage="average")
    cutter.page.locator("#scatter-menu summary").click()
    cutter.page.get_by_label("Up", exact=True).select_option("4")
    cutter.expect_address(axes="1.4")
    assert "mass" in cutter.model("scatter", "left[0].axis_label.text")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_the_downloads_agree_with_the_screen(cutter):
    cutter.show("0, 50, 1, 52, 20")
    numbers = [1, 2, 1, 2, 3]
    assert cutter.numbers_drawn("scatter", [(x, 0) for x in (0, 50, 1, 52, 20)])[2:] == numbers[2:]
    cutter.choose("Share")
    table = csv.DictReader(io.StringIO(cutter.download("Data with clusters").decode("utf-8-sig")))
    assert [int(row["cluster"]) for row in table] == numbers
    assert cutter.download("Newick").count(b"(") == 4
    assert b"scipy" in cutter.download("Python")
    expect(cutter.page.locator("#methods")).to_contain_text("single linkage")
    for plot in ("Dendrogram", "Scatter"):
        picture = Image.open(io.BytesIO(cutter.download(f"{plot} as PNG"))).convert("RGB")
        assert (0, 0x72, 0xB2) in {colour for _, colour in picture.getcolors(2**24)}
        drawing = ElementTree.fromstring(cutter.download(f"{plot} as SVG"))
        assert "50" in [text.text for text in drawing.iterfind(".//{*}text")]


def test_a_question_shows_each_reading_and_the_grid_shows_the_one_chosen(cutter):
    rows = "".join(f"g{i},{name},{i * j}\n" for i in (1, 2, 9) for j, name in enumerate("abc"))
    panel = cutter.open().upload("long.csv", f"gene,tissue,value\n{rows}".encode())
    expect(panel.locator(".reading")).to_have_count(3)
    expect(panel.locator(".reading").last).to_contain_text("9 rows, 1 feature")
    cutter.press("One observation for each gene")
    expect(cutter.status).to_contain_text("each of the 3 observations")
    expect(panel.locator(".grid td.name")).to_have_text(["gene", "g1", "g2", "g9"])
    panel.get_by_label("Role of a").select_option("not used")
    expect(panel).to_contain_text("3 rows, 2 features")


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_bad_cells_of_a_workbook_are_retyped_in_place_and_stay_so(cutter):
    rows = [["name", "x", "y"], *([f"p{at}", at, at * at] for at in range(40))]
    rows[2][1], rows[31][2] = "l", None
    panel = cutter.open().upload("lab.xlsx", workbook(Data=rows))
    cutter.type_into("Retype row 2, column 2", "1")
    expect(panel).to_contain_text("Row p30, column y is missing.")
    cutter.type_into("Retype row 31, column 3", "900")
    expect(cutter.status).to_contain_text("of 39:")
    cutter.idle().reload().choose("Share")
    assert b"p1,1,1," in (saved := cutter.download("Data with clusters"))
    assert b"p30,30,900," in saved


def test_a_search_finds_a_far_column_to_be_the_classes(cutter):
    titles = [f"gene {at}" for at in range(6831)]
    rows = [
        [*titles, "stage"],
        *([f"{row}.{at}" for at in range(6831)] + [f"{row % 2}.5"] for row in range(6)),
    ]
    panel = cutter.open().upload("wide.csv", "\n".join(map(",".join, rows)).encode())
    expect(panel).to_contain_text("6,832 features")
    panel.get_by_label("Find a column").press_sequentially("6,832")
    panel.get_by_label("Role of stage").select_option("classes")
    expect(panel).to_contain_text("6,831 features, known classes from column 6832")
    expect(panel.get_by_label("Find a column")).to_have_value("6,832")
