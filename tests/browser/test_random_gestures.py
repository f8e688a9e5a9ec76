"""Seeded random gestures in every mode, with reloads and restarts among them."""

import random

import pytest

# Everything that the visitor has made or chosen, as the page shows it.
_SEEN = """() => {
    const {now} = cutter["store.mjs"]
    const values = (selector) => [...document.querySelectorAll(selector)].map((each) => each.value)
    return {
        address: location.search.replace(/&zoom=[^&]*/, ""),
        labels: now.points.labels,
        points: [[...now.points.x], [...now.points.y]],
        heights: [...now.scene.y],
        step: now.step,
        datasets: values("[name=data] option"),
        typed: values("#typed, #panel form input, #lesson input"),
        verdicts: document.querySelector("#outcome, [data-reveal]")?.innerText,
    }
}"""


class Student:
    def __init__(self, cutter, seed):
        self.cutter, self.page, self.chance = cutter, cutter.page, random.Random(seed)

    def press_one(self, selector):
        if found := self.page.locator(selector).filter(visible=True).all():
            self.chance.choice(found).click(force=True)

    def somewhere_on(self, plot):
        box = (
            self.page.locator(f"#{plot}").bounding_box() or self.page.locator("main").bounding_box()
        )
        across, down = self.chance.uniform(0.2, 0.8), self.chance.uniform(0.2, 0.8)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def step(self):
        self.press_one("#step, #back, #restart")

    def change_a_setting(self):
        self.press_one(".segments > [name=linkage], [name=standardise], [name=scale]")

    def open_a_tab(self):
        self.press_one("[role=tab], nav [name=tab]")

    def choose_data(self):
        select = self.page.get_by_label("Data", exact=True)
        made = select.locator("> option").evaluate_all("(all) => all.map((each) => each.value)")
        select.select_option(self.chance.choice([*made, "nine-points", "islr"]))

    def click_a_plot(self):
        self.page.mouse.click(*self.somewhere_on(self.chance.choice(["dendrogram", "scatter"])))

    def drag_a_point(self):
        if not self.page.locator("#scatter .surface").is_visible():
            return
        point = self.page.evaluate("(({x, y}) => [x[0], y[0]])(cutter['store.mjs'].now.points)")
        self.page.mouse.move(*self.cutter.on_screen("scatter", *point))
        self.page.mouse.down()
        self.page.mouse.move(*self.somewhere_on("scatter"), steps=3)
        self.page.mouse.up()

    def write(self):
        if boxes := self.page.locator("#typed, #panel form input, #lesson input").all():
            self.chance.choice(boxes).press_sequentially(str(self.chance.randrange(1, 5)))

    def hand_in(self):
        self.press_one("#panel form .primary, #mode form button:not(.leave), [name=fix]")

    def give_data(self):
        rows = (f"p{at},{self.chance.randrange(20)},{self.chance.random():.2f}" for at in range(6))
        self.cutter.paste("\n".join(["site,a,b", *rows, self.chance.choice(["q,1,1", "q,1,?"])]))

    def gestures(self):
        return [
            *(self.step, self.change_a_setting, self.open_a_tab, self.choose_data),
            *(self.click_a_plot, self.drag_a_point, self.write, self.hand_in, self.give_data),
        ]


def seen(cutter):
    cutter.idle()
    cutter.page.wait_for_timeout(300)  # steps and the address are gathered for a moment
    return cutter.wait_for_panel().page.evaluate(_SEEN)


@pytest.mark.parametrize(
    "start",
    [
        "?data=own&mode=edit",
        pytest.param("?data=nine-points&mode=edit", marks=pytest.mark.exhaustive),
        pytest.param("?data=own&mode=flip", marks=pytest.mark.exhaustive),
        pytest.param("?data=own&mode=measure&tab=data", marks=pytest.mark.exhaustive),
        pytest.param("?data=own&mode=guess&step=0", marks=pytest.mark.exhaustive),
        "?data=own&mode=hidden&tab=check&step=0",
        pytest.param(
            "?data=practice-points&mode=hidden&tab=practice&step=0", marks=pytest.mark.exhaustive
        ),
        pytest.param("?lesson=building&stop=2", marks=pytest.mark.exhaustive),
    ],
)
def test_nothing_is_lost_among_random_gestures(visitor, server, start):
    cutter = visitor(server.url).show("name,x,y\np,0,0\nq,3,4\nr,6,9\ns,7,1\nt,2,8")
    student = Student(cutter.open(start), seed=start)
    for turn in range(3):
        in_this_mode = [student.drag_a_point, student.click_a_plot, student.write, student.hand_in]
        for gesture in student.chance.sample(student.gestures() if turn else in_this_mode, 4):
            gesture()
            cutter.idle().settle()
        before = seen(cutter)
        if turn == 1:
            server.stop()
            cutter.expect_lost()
            server.start()
            cutter.expect_back()
        else:
            cutter.reload()
        assert seen(cutter) == before
        assert "own" in before["datasets"]
