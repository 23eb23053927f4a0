// Prints the data of Drawing.json as a box of exactly its size times `scale`.
#let draw-figure(data, scale: 1.0) = {
  let unit = scale * 1mm
  let room = 400 * unit // wider than any line, so that none wraps
  box(width: data.width * unit, height: data.height * unit, {
    set par(justify: false, first-line-indent: 0pt, hanging-indent: 0pt)
    set text(top-edge: "cap-height", bottom-edge: "baseline", style: "normal", hyphenate: false)
    place(top + left, dx: -data.bleed * unit, dy: -data.bleed * unit, image(
      bytes(data.svg),
      format: "svg",
      width: (data.width + 2 * data.bleed) * unit,
      height: (data.height + 2 * data.bleed) * unit,
      fit: "stretch",
    ))
    for style in data.texts {
      let (side, share) = (left: (left, 0), center: (center, 0.5), right: (right, 1)).at(style.anchor)
      set text(
        size: style.size * scale * 1pt,
        weight: if style.bold { "bold" } else { "regular" },
        stretch: style.stretch * 1%,
        fill: rgb(style.colour),
      )
      for (x, y, line) in style.lines {
        place(
          horizon + left,
          dx: x * unit - share * room,
          dy: (y - data.height / 2) * unit,
          block(width: room, align(side, line)),
        )
      }
    }
  })
}
