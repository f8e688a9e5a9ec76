// Written from views/messages.py, by `python -m tests.message_types`.

export interface ShownScale {
  offset: number
  factor: number
  name: string
}

export interface Scene {
  id: string
  n: number
  hidesMerges: boolean
  axis: string
  shown: ShownScale
  x: Float32Array
  y: Float64Array
  start: Uint16Array
  size: Uint16Array
  number: Uint16Array
  absorbedBy: Uint16Array
  leafOrder: Uint16Array
  lines: Float64Array
  lineLabels: Float64Array
  note: Uint16Array
  sentences: string[]
  notes: string[]
  thresholds: Float64Array
  left: Uint16Array
  right: Uint16Array
  inversions: Uint16Array
}

export interface CutMessage {
  step: number
  height: number
  byLine: boolean
  future: boolean
}

export interface Points {
  labels: string[]
  classes: Uint16Array | null
  classNames: string[]
  x: Float64Array
  y: Float64Array
  flat: boolean
  equalScales: boolean
  editing: boolean
  titles: string[]
  caption: string
}

export interface HeatMap {
  values: Float32Array | Float64Array
  given: Float64Array | null
  preparation: string
  features: string[]
  order: Uint16Array | null
  ramp: "diverging" | "rising"
  ends: number[]
  unit: string
  caption: string
}

export interface Layout {
  away: string[]
  room: string
  second: "scatter" | "heat"
  isSideways: boolean
  isTall: boolean
  isStretched: boolean
  axisNote: string
  joins: string
  leaves: string
  colour: string
}

export interface Annotations {
  scene?: string
  step?: number
  tab?: string
  legend?: string
  explainsMerge?: boolean
  links?: number[][][]
  centres?: number[][]
  rings?: number[]
  chosen?: number[]
  found?: number[]
  moved?: number[]
  meeting?: number
}

export interface Ties {
  scene: string
  effects: Uint8Array
  notes: string[]
}

export interface File {
  name: string
  text: string
}
