// Shapes that enclose a cluster's points, in pixels.

/** The convex hull of points given in order of x, by Andrew's monotone chain. */
export function hull(rows, xs, ys) {
  const half = (from, to, stride) => {
    const chain = []
    for (let i = from; i !== to; i += stride) {
      const c = rows[i]
      while (chain.length > 1) {
        const [a, b] = [chain[chain.length - 2], chain[chain.length - 1]]
        if ((xs[b] - xs[a]) * (ys[c] - ys[a]) > (ys[b] - ys[a]) * (xs[c] - xs[a])) break
        chain.pop()
      }
      chain.push(c)
    }
    return chain.slice(0, -1)
  }
  const corners = [...half(0, rows.length, 1), ...half(rows.length - 1, -1, -1)]
  return (corners.length ? corners : [rows[0]]).map((row) => [xs[row], ys[row]])
}

/** Whether a pixel is inside a hull. */
export function encloses(corners, x, y) {
  return (
    corners.length > 2 &&
    corners.every(([bx, by], i) => {
      const [ax, ay] = corners.at(i - 1)
      return (bx - ax) * (y - ay) > (by - ay) * (x - ax)
    })
  )
}

/** A hull grown by a margin, with round corners. */
export function padded(corners, margin) {
  const outline = {xs: [], ys: []}
  const outward = ([ax, ay], [bx, by]) => Math.atan2(ax - bx, by - ay)
  corners.forEach((corner, i) => {
    const from = outward(corners.at(i - 1), corner)
    let sweep = outward(corner, corners[(i + 1) % corners.length]) - from
    if (sweep < -1e-6 || (sweep === 0 && corners.length < 3)) sweep += 2 * Math.PI
    const pieces = Math.ceil(sweep / 0.35) || 1
    for (let piece = 0; piece <= pieces; piece++) {
      outline.xs.push(corner[0] + margin * Math.cos(from + (sweep * piece) / pieces))
      outline.ys.push(corner[1] + margin * Math.sin(from + (sweep * piece) / pieces))
    }
  })
  return outline
}

/** Keeps labels from covering each other: a place is granted only if it is still free. */
export class Room {
  constructor(width, height, taken = []) {
    this.width = width
    this.height = height
    this.taken = taken
  }

  take(x, y, width, height) {
    this.taken.push({x, y, width, height})
  }

  /** Whether a box with this centre fits, and covers nothing. */
  isFree(centre, width, height) {
    const [x, y] = centre
    return (
      Math.min(x, this.width - x) >= width / 2 &&
      Math.min(y, this.height - y) >= height / 2 &&
      this.taken.every(
        (box) =>
          Math.abs(box.x - x) * 2 >= box.width + width ||
          Math.abs(box.y - y) * 2 >= box.height + height,
      )
    )
  }

  /** Takes the first of the candidate centres where a box fits, if any. */
  find(candidates, width, height) {
    const place = candidates.find((each) => this.isFree(each, width, height))
    if (place) this.take(place[0], place[1], width, height)
    return place
  }
}
