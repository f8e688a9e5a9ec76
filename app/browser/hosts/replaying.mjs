// An action can take the whole tab down. This notices, so that reloads do not repeat it for ever.

const REPLAYING = "dendrogram-cutter-replaying"

/** Notes whether actions from before a reload are being done again. Returns the earlier note. */
export function noteReplaying(isReplaying) {
  try {
    const was = sessionStorage.getItem(REPLAYING) === location.href
    if (isReplaying) sessionStorage.setItem(REPLAYING, location.href)
    else sessionStorage.removeItem(REPLAYING)
    return was
  } catch {
    return false // nor is any action kept, then
  }
}
