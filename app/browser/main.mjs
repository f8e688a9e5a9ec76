// Starts the page: the painters, the gestures, and then the connection to Python.
import {element} from "cutter/dom.mjs"
import {watchDrafts} from "cutter/drafts.mjs"
import {watchControls} from "cutter/gestures/controls.mjs"
import {watchCursor} from "cutter/gestures/cursor.mjs"
import {watchDisplay} from "cutter/gestures/display.mjs"
import {watchEdits} from "cutter/gestures/edit.mjs"
import {watchFiles} from "cutter/gestures/files.mjs"
import {watchFocus} from "cutter/gestures/focus.mjs"
import {watchKeeping} from "cutter/gestures/keeping.mjs"
import {watchKeys} from "cutter/gestures/keys.mjs"
import {watchLine} from "cutter/gestures/line.mjs"
import {watchPointer} from "cutter/gestures/pointer.mjs"
import {watchSplits} from "cutter/gestures/split.mjs"
import {watchTransport} from "cutter/gestures/transport.mjs"
import {describePlots} from "cutter/paint/description.mjs"
import {showReadouts} from "cutter/paint/readouts.mjs"
import {showStage} from "cutter/paint/screen.mjs"
import {watch} from "cutter/store.mjs"
import {watchViewParameters} from "cutter/view_parameters.mjs"
import {connect} from "cutter/wire.mjs"

async function setUp() {
  watchDisplay()
  // A canvas does not wait for its font. A course site may forbid it, and then another will do.
  await document.fonts.load("16px Inter").catch(() => {})
  const stage = await showStage()
  showReadouts()
  describePlots()
  // These need no tree, and are the way out if the first one cannot be drawn.
  watchControls()
  watchDrafts()
  watchFocus()
  watchFiles(stage)
  watchKeeping()
  watchSplits()

  const unwatch = watch(["scene"], () => {
    unwatch()
    watchViewParameters(stage)
    for (const [id, name] of Object.entries({dendrogram: "tree", scatter: "second"})) {
      const shown = () => (stage[name].plot.isShown ? stage[name] : null)
      watchPointer(element(id), shown, stage.tree)
      watchCursor(element(id), shown)
    }
    watchLine(stage.tree)
    watchTransport()
    watchEdits(stage.scatter)
    watchKeys()
  })
}

connect(setUp())
