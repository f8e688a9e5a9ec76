// Going back to the work of an earlier visit, and forgetting all of it.
import {element, on} from "cutter/dom.mjs"
import {clearDrafts} from "cutter/drafts.mjs"
import {showDataToForget, showEarlierWork} from "cutter/paint/earlier.mjs"
import {continueFrom} from "cutter/tabs.mjs"
import {forget} from "cutter/wire.mjs"

export function watchKeeping() {
  on(document, "click", async ({target}) => {
    const button = target.closest("button")
    if (button?.dataset.earlier) continueFrom(button.dataset.earlier, button.value)
    if (button?.id === "forget") {
      await showDataToForget()
      element("forget-dialog")?.showModal()
    }
    if (button?.id !== "confirm-forget") return
    const forgetting = forget()
    clearDrafts()
    await forgetting
    clearDrafts()
    showEarlierWork()
  })
  // The page's shortcuts must not act behind the dialog.
  on(document, "keydown", (event) => element("forget-dialog")?.open && event.stopPropagation(), {
    capture: true,
  })
}
