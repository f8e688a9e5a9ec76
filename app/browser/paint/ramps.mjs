// The heat map's colour scales, as 256 pixels from low to high. Lightness alone orders each arm,
// so they suit any colour vision.
import {packed} from "cutter/paint/theme.mjs"

function ramp(...stops) {
  return Uint32Array.from({length: 256}, (_, level) => {
    const place = (level / 255) * (stops.length - 1)
    const at = Math.min(stops.length - 2, Math.floor(place))
    const [from, to] = [packed(stops[at]), packed(stops[at + 1])]
    const channel = (shift) => {
      const [a, b] = [(from >> shift) & 255, (to >> shift) & 255]
      return Math.round(a + (b - a) * (place - at)) << shift
    }
    return channel(0) | channel(8) | channel(16) | 0xff000000
  })
}

export const RAMPS = {
  diverging: ramp("#1b4f8f", "#6fa8d2", "#f1efea", "#e8916b", "#9e1a2b"),
  rising: ramp("#f7f3d9", "#9fd3b4", "#3f9bbd", "#28508f", "#141c47"),
}
