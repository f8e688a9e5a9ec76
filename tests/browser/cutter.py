"""The page as a user handles it, and as a user sees it."""

import io
import re
from urllib.parse import parse_qsl, urlsplit

from PIL import Image
from playwright.sync_api import expect

PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933"]

_MODEL = "Bokeh.documents[0].get_model_by_name"
_TO_SCREEN = f"""([name, x, y]) => {{
    const view = Bokeh.index.find_one({_MODEL}(name))
    const corner = view.el.getBoundingClientRect()
    if (name === "dendrogram" && document.querySelector("#app.sideways")) [x, y] = [y, x]
    return [corner.x + view.frame.x_scale.compute(x), corner.y + view.frame.y_scale.compute(y)]
}}"""
_LAYER = f"""([name, layer]) => {{
    const source = {_MODEL}(name).renderers.find((each) => each.name === layer).data_source
    const plain = (value) => (ArrayBuffer.isView(value) ? [...value] : value)
    return Array.from({{length: source.get_length()}}, (_, i) =>
        Object.fromEntries(source.columns().map((key) => [key, plain(source.data[key][i])])))
}}"""
PAINTED = f"""() => ["dendrogram", "scatter"].every((name) => {{
    const view = Bokeh.index.find_one({_MODEL}(name))
    return !view.el.checkVisibility() || (!view._invalidate_all && !view._invalidated_painters.size)
}})"""
_PANEL_IS_CURRENT = """() => {
    const {tab} = cutter["cut.mjs"].freshAnnotations(cutter["store.mjs"].now)
    return tab === (new URLSearchParams(location.search).get("tab") ?? "")
}"""
_CATCH_DOWNLOAD = """() => {
    window.caught = new Promise((resolve) => {
        HTMLAnchorElement.prototype.click = async function () {
            resolve([...new Uint8Array(await (await fetch(this.href)).arrayBuffer())])
        }
    })
}"""
# Bokeh complains if a page is left while it connects. Uncaught errors are still reported.
_LEAVE_QUIETLY = """{
    let report = console.error
    console.error = (...words) => report(...words)
    const hush = () => (report = () => {})
    addEventListener("beforeunload", hush)
    addEventListener("pagehide", hush)
}"""
_NETWORK_ERROR = re.compile(r"net::ERR|web ?socket|not connected|connection to|Bokeh session", re.I)


class Cutter:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.sent, self.faults = [], []
        self.status = page.get_by_role("status")
        page.add_init_script(_LEAVE_QUIETLY)
        page.on("websocket", lambda socket: socket.on("framesent", lambda x: self.sent.append(x)))
        page.on("pageerror", lambda error: self.faults.append(f"{error.message} {error.stack}"))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", self._note_outside_request)

    def _note_outside_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.netloc != urlsplit(self.url).netloc:
            self.faults.append(f"Outside request: {request.url}")

    def open(self, query=""):
        self.page.goto(self.url + query)
        return self.ready()

    def visit(self, query):
        """Go to another view as a lesson's link does, which is quicker than loading the page."""
        self.page.evaluate("(address) => cutter['wire.mjs'].send('visit', {address})", query)
        return self.idle()

    def ready(self):
        self.page.wait_for_selector("#app:not(.loading)")
        self.painted()
        return self

    def painted(self):
        """Wait until both plots have painted whatever they were asked to."""
        self.page.wait_for_function(PAINTED)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def choose(self, name):
        """Press a button that stays down, and wait until it does."""
        self.press(name)
        expect(self.button(name)).to_have_attribute("aria-pressed", "true")
        self.painted()

    def menu(self, pane, *names):
        """Open the menu of the "tree" or the "scatter", and press a button in it, for each name."""
        for name in names:
            self.page.locator(f"#{pane}-menu summary").click()
            self.page.locator(f"#{pane}-menu").get_by_role("button", name=name, exact=True).click()
            self.idle().settle()
        return self

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        panel = self.page.get_by_role("tabpanel")
        expect(panel).to_be_visible()
        self.settle()
        return panel

    def paste(self, text):
        """Put text in the data panel, and press its button."""
        if not self.page.get_by_label("Type or paste your data").is_visible():
            self.choose("Your data")
        self.page.get_by_label("Type or paste your data").fill(text)
        self.press("Cluster this")
        return self.page.get_by_role("tabpanel")

    def show(self, text, query="?linkage=single"):
        """Open the page on some text, with the panel closed again."""
        self.open(query).paste(text)
        self.expect_address(data="own")
        self.press("Close the panel")
        expect(self.page.get_by_role("tabpanel")).to_be_hidden()
        self.settle()
        return self

    def upload(self, name, content):
        self.choose("Your data")
        with self.page.expect_file_chooser() as chooser:
            self.press("Open a file…")
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})
        return self.page.get_by_role("tabpanel")

    def download(self, button):
        if self.page.context.browser.browser_type.name == "firefox":
            self.page.evaluate(_CATCH_DOWNLOAD)  # its driver does not report downloads
            self.press(button)
            return bytes(self.page.evaluate("caught"))
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path().read_bytes()

    def reload(self):
        self.page.reload()
        return self.ready()

    def expect_lost(self):
        expect(self.page.get_by_text("The connection to the server is lost.")).to_be_visible()

    def expect_back(self):
        """Wait for the page to reload itself. Its failed requests meanwhile are no fault."""
        expect(self.page.locator("#app[data-connection='']:not(.loading)")).to_be_visible(
            timeout=90_000
        )
        self.forgive_network_errors()
        return self.ready()

    def forgive_network_errors(self):
        self.faults[:] = [each for each in self.faults if not _NETWORK_ERROR.search(each)]

    def idle(self):
        """Wait until the server has carried out all that it was asked to."""
        self.page.wait_for_function("cutter['work.mjs'].work.visit.unfinished.length === 0")
        return self

    def wait_for_panel(self):
        """Wait until the tab that the address names has arrived, for this tree and step."""
        self.idle().page.wait_for_function(_PANEL_IS_CURRENT)
        return self

    def settle(self):
        """Wait for a change of size to reach the plots, which takes a few frames."""
        for _ in range(3):
            self.page.evaluate("new Promise(requestAnimationFrame)")
            self.painted()

    def type_into(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill("")
        field.press_sequentially(text)
        field.press("Enter")

    def expect_clusters(self, k):
        expect(self.page.locator("#count")).to_have_text(f"{k:,} cluster{'s' * (k != 1)}")

    def expect_address(self, **wanted):
        self.page.wait_for_url(
            lambda url: wanted.items() <= dict(parse_qsl(urlsplit(url).query)).items()
        )

    def model(self, name, expression):
        return self.page.evaluate(f"{_MODEL}('{name}').{expression}")

    @property
    def line(self):
        return self.model("cut_line", "location")

    def on_screen(self, plot, x, y):
        """The pixel of a point. In the tree, upright or not, x is a leaf's place and y a height."""
        return self.page.evaluate(_TO_SCREEN, [plot, x, y])

    def zoom_in(self, plot, x, y):
        self.page.mouse.move(*self.on_screen(plot, x, y))
        self.page.mouse.wheel(0, -300)
        expect(self.page.locator(f"#{plot}.zoomed")).to_be_visible()

    def grab_line(self, offset=0):
        """Press on the line, some way along it, and `offset` pixels to one side."""
        self._offset = offset
        self._place = 0.3 * self.page.evaluate("cutter['store.mjs'].now.scene.n")
        self.move_line(self.line, steps=1)
        self.page.mouse.down()

    def move_line(self, height, steps=4):
        x, y = self.on_screen("dendrogram", self._place, height)
        self.page.mouse.move(x + self._offset, y + self._offset, steps=steps)

    def drag_line(self, height):
        self.grab_line()
        self.move_line(height)
        self.page.mouse.up()

    def layer(self, plot, name):
        return self.page.evaluate(_LAYER, [plot, name])

    def texts(self, plot):
        return [each["text"] for each in self.layer(plot, "texts")]

    def numbers_drawn(self, plot, points):
        """The cluster number whose colour a screenshot has at each point, or None."""
        self.painted()
        places = [self.on_screen(plot, x, y) for x, y in points]
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        colours = ["#" + bytes(picture.getpixel((int(x), int(y)))).hex() for x, y in places]
        return [PALETTE.index(colour) + 1 if colour in PALETTE else None for colour in colours]
