// Presentation mode, light and dark, the keys and the licences. The choices stay in this browser.
import {element} from "cutter/dom.mjs"
import {readTheme} from "cutter/paint/theme.mjs"
import {recall, remember} from "cutter/preferences.mjs"
import {update} from "cutter/store.mjs"

export function watchDisplay() {
  const usual = {presenting: false, dark: matchMedia("(prefers-color-scheme: dark)").matches}
  const restyle = () => update({theme: readTheme()})
  for (const name of Object.keys(usual)) {
    const box = element(name)
    const apply = () => {
      document.documentElement.classList.toggle(name, box.checked)
      restyle()
    }
    box.checked = recall(name) ?? usual[name]
    box.addEventListener("change", () => {
      remember(name, box.checked)
      apply()
    })
    apply()
  }
  addEventListener("resize", restyle) // type grows with the window
  element("show-keys").addEventListener("click", () => element("keys").showModal())
  element("show-licences").addEventListener("click", () => {
    const template = element("licences").querySelector("template")
    template?.replaceWith(template.content)
    element("licences").showModal()
  })
}
