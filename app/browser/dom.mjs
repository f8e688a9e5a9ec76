// Finding the page's elements and listening to them, with types that allow what controls have.

/** @typedef {HTMLInputElement & HTMLDialogElement} Control */

export const element = (id) => /** @type {Control} */ (document.getElementById(id))

export const all = (selector, /** @type {ParentNode} */ within = document) =>
  /** @type {Control[]} */ ([...within.querySelectorAll(selector)])

/**
 * @template {keyof HTMLElementEventMap} Type
 * @param {EventTarget} source
 * @param {Type} type
 * @param {(event: HTMLElementEventMap[Type] & {target: Control}) => unknown} listener
 * @param {AddEventListenerOptions} [options]
 */
export function on(source, type, listener, options) {
  source.addEventListener(type, listener, options)
}

/** The button that an event came from, if any. */
export const buttonOf = (event) => /** @type {HTMLButtonElement} */ (event.target.closest("button"))
