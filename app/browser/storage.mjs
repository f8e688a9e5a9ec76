// The browser's databases of saved work. Each record is one part of one tab's work.
import {SCOPE, UNSCOPED} from "cutter/scope.mjs"

const STORE = "work"
// Version 1 work is in one database for the whole origin. It is read and deleted, but never written.
let siteDatabase, legacyDatabase

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })

const partsOf = (tab) => IDBKeyRange.bound([tab], [tab, []])
const reader = (database) => database.transaction(STORE).objectStore(STORE)

/** Rejects where the browser forbids storage. */
export async function openStorage() {
  ;[siteDatabase, legacyDatabase] = await Promise.all([SCOPE, UNSCOPED].map(openDatabase))
}

function openDatabase(name) {
  const request = indexedDB.open(name, 1)
  request.onupgradeneeded = () => request.result.createObjectStore(STORE)
  return result(request)
}

/** A Map from the name of each of a tab's parts to its value. */
export async function readTab(tab) {
  const parts = await readParts(siteDatabase, tab)
  return parts.size ? parts : readParts(legacyDatabase, tab)
}

async function readParts(database, tab) {
  const store = reader(database)
  const requests = [store.getAllKeys(partsOf(tab)), store.getAll(partsOf(tab))]
  const [keys, values] = await Promise.all(requests.map(result))
  return new Map(keys.map(([, part], i) => [part, values[i]]))
}

/**
 * Resolves to pairs of a tab and its `visit` part, in which `isLegacy` marks an unknown site.
 * @returns {Promise<[string, any][]>}
 */
export async function readVisits() {
  const visits = await Promise.all([siteDatabase, legacyDatabase].map(readVisitsFrom))
  return visits.flat()
}

/** @returns {Promise<[string, any][]>} */
async function readVisitsFrom(database) {
  const tabs = [...new Set((await result(reader(database).getAllKeys())).map(([tab]) => tab))]
  const store = reader(database)
  const visits = await Promise.all(tabs.map((tab) => result(store.get([tab, "visit"]))))
  return tabs.map((tab, i) => [tab, {...visits[i], isLegacy: database === legacyDatabase}])
}

/** Writes all the parts or none. An undefined value deletes its part. */
export function writeTab(tab, parts) {
  return change(siteDatabase, (store) => {
    for (const [part, value] of parts) {
      if (value === undefined) store.delete([tab, part])
      else store.put(value, [tab, part])
    }
  })
}

export const deleteTab = (tab) => changeBoth((store) => store.delete(partsOf(tab)))
export const deleteAll = () => changeBoth((store) => store.clear())

const changeBoth = (make) => Promise.all([change(siteDatabase, make), change(legacyDatabase, make)])

function change(database, make) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite")
    transaction.oncomplete = resolve
    transaction.onabort = () => reject(transaction.error)
    make(transaction.objectStore(STORE))
    transaction.commit() // at once, so that it outlives a reload in the next instant
  })
}
