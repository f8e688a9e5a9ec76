// Asks the browser to exempt this origin's storage from automatic eviction.
import {recall, remember} from "cutter/preferences.mjs"

const REQUESTED_AT = "persistence-requested-at"
const MIN_INTERVAL_MS = 7 * 24 * 3600 * 1000

/** Firefox prompts for each request, so one follows user input only, and at most once a week. */
export function requestPersistence() {
  const isDue = Date.now() - (recall(REQUESTED_AT) ?? 0) > MIN_INTERVAL_MS
  if (!isDue || !navigator.userActivation?.hasBeenActive) return
  remember(REQUESTED_AT, Date.now())
  navigator.storage?.persist().catch(() => {}) // `storage` exists only in secure contexts
}
