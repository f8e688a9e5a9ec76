// Copying text. Success is shown only when the browser reports it.

export async function copy(text, button) {
  // navigator.clipboard is missing on a classroom's plain http, and may be refused in a frame.
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  )
  if (!copied && !copyBySelecting(text, button))
    return prompt("The browser would not copy this. Copy it from here:", text)
  button.classList.add("done")
  setTimeout(() => button.classList.remove("done"), 1500)
}

/** Safari copies nothing unless something is selected. */
function copyBySelecting(text, button) {
  const box = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "unseen",
  })
  button.after(box)
  box.select()
  const copied = document.execCommand("copy")
  box.remove()
  button.focus()
  return copied
}
