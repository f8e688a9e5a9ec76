// Lists the work that other visits left in this browser. Python never sees it.
import {unexpiredVisits} from "cutter/tabs.mjs"
import {work} from "cutter/work.mjs"

const MOST_LISTED = 5

const make = (tag, properties) => Object.assign(document.createElement(tag), properties)

export async function showEarlierWork() {
  const list = document.getElementById("earlier")
  if (!list || !work.tab) return
  const seen = new Set([work.visit.work])
  const isNew = ({work, title}) => title && !seen.has(work) && seen.add(work)
  const visits = [...(await unexpiredVisits())]
    .map(([tab, visit]) => ({tab, ...visit, ...unreadFile(visit)}))
    .filter((visit) => visit.tab !== work.tab && isNew(visit))
  list.replaceChildren(...visits.slice(0, MOST_LISTED).map(row))
}

/** Lists every stored dataset in the confirmation of Forget them. */
export async function showDataToForget() {
  const stored = work.tab ? await unexpiredVisits().catch(() => new Map()) : new Map()
  const namesByFile = new Map() // several tabs may store one file, and several files have one name
  for (const visit of [work.visit, ...stored.values()]) {
    for (const entry of Object.values(JSON.parse(visit.work || "{}").data ?? {}))
      namesByFile.set(entry.stored_as, entry.name || "Typed data")
    const unread = unreadFile(visit)
    if (unread) namesByFile.set(unread.work, unread.title)
  }
  const items = [...Map.groupBy(namesByFile.values(), (name) => name)].map(([name, {length}]) =>
    make("li", {textContent: length > 1 ? `${name} (${length} datasets)` : name}),
  )
  document.getElementById("forget-data")?.replaceChildren(...items)
}

/** A tab may have closed before Python had read its file, and so before Python gave it a title. */
function unreadFile({unfinished}) {
  const fields = unfinished.findLast(({fields}) => fields.upload && "name" in fields)?.fields
  return fields && {title: fields.name || "Typed data", work: fields.upload}
}

function row({tab, title, shown, used}) {
  const when = new Date(used).toLocaleString("en-GB", {dateStyle: "medium", timeStyle: "short"})
  const [item, name] = [make("li"), make("span", {textContent: `${title} `})]
  const button = make("button", {textContent: "Reopen", value: shown, ariaLabel: `Reopen ${title}`})
  button.dataset.earlier = tab
  name.append(make("small", {textContent: when}))
  item.append(name, button)
  return item
}
