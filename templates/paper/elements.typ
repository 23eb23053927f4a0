// How each element of sheetcnn/paper/elements.py is drawn. Black and grey only: pages get photocopied.
#let data = json(bytes(sys.inputs.data))
#let pale = luma(238)
#let answer-ink = rgb("#0b3d91")

// Typst reuses the layout of what all pupils' pages share, unless it holds an element that has a
// location, such as par, strong or emph. These look the same and have none.
#let prose = block.with(spacing: auto)
#let bold = text.with(weight: "bold")
#let italic = text.with(style: "italic")

#let document-style(body, size: 11pt) = {
  set document(title: data.title)
  set text(font: "Libertinus Serif", size: size, lang: data.at("language", default: "en"), hyphenate: false)
  set par(leading: 0.55em, spacing: 0.7em)
  set block(spacing: 0.7em)
  // Typst's own list has Punjabi, and lacks Sorani and Dari.
  let leftwards = data.at("language", default: "en") in ("ar", "ckb", "dv", "fa", "he", "ks", "prs", "ps", "sd", "ug", "ur", "yi")
  set text(dir: if leftwards { rtl } else { ltr })
  if leftwards {
    // Sums and minus signs run left to right on any page.
    show regex("[−(]*\b[0-9]([-0-9 −+×÷=()./]*[0-9)])?"): it => "\u{2066}" + it + "\u{2069}"
    body
  } else { body }
}

#let typed(words) = text(font: "DejaVu Sans Mono", size: 0.84em, words)
// A long formula may break after a separator, and nowhere else.
#let unbroken(formula) = formula.matches(regex("[^;,]*[;,]|[^;,]+")).map(part => box(part.text)).join(sym.zws)
#let answered(body) = text(fill: answer-ink, weight: "bold", style: "italic", body)
#let shown(cell) = {
  if type(cell) == str { cell }
  else if "worked" in cell { text(style: "italic", cell.worked) }
  else if cell.answer != none { answered(cell.answer) }
}
#let is-worked(cell) = type(cell) == dictionary and "worked" in cell

#let spans(parts) = for (kind, value) in parts {
  if kind == "plain" { value }
  else if kind == "bold" { bold(value) }
  else if kind == "code" { box({ set text(dir: ltr); typed(value) }) }
  else { box(width: 8em, stroke: (bottom: 0.5pt), outset: (bottom: 2pt), align(center, shown(value))) }
}

// A label in the margin. A grid would do it too, but lays out its cells twice.
#let hanging(label, indent, body) = block(width: 100%, {
  place(start + top, label)
  align(end, block(width: 100% - indent, align(start, body)))
})

#let draw-grid(it, zoom) = {
  let (width, height) = (it.width * zoom * 1mm, it.side * zoom * 1mm)
  let (rows, columns) = (it.rows.len(), it.rows.first().len())
  let cells = it.rows.flatten().map(shown)
  let fill = if it.greys != none {
    // Darkest is a mid grey, so that black numbers survive a photocopier.
    (x, y) => luma(int(175 + 80 * it.greys.at(y).at(x)))
  } else if it.blocks != none and zoom > 1 {
    (x, y) => if calc.odd(calc.quo(y, it.blocks.at(0)) + calc.quo(x, it.blocks.at(1))) { luma(225) }
  } else if is-worked(it.rows.first().first()) {
    (x, y) => if is-worked(it.rows.at(y).at(x)) { pale }
  }
  let heavy = if it.blocks == none { () } else {
    let (down, across) = it.blocks
    range(0, rows + 1, step: down).map(y => grid.hline(y: y, stroke: 2pt * zoom))
    range(0, columns + 1, step: across).map(x => grid.vline(x: x, stroke: 2pt * zoom))
  }
  let body = box(width: columns * width, height: rows * height, {
    set text(size: calc.min(10.5, it.side * 1.55) * zoom * 1pt, dir: ltr)
    grid(columns: (width,) * columns, rows: height, stroke: 0.45pt + if it.boxes.len() > 0 { luma(120) } else { black }, fill: fill, align: center + horizon, ..cells, ..heavy)
    for (n, (x, y, w, h, label)) in it.boxes.enumerate() {
      let stroke = (2.3pt, (thickness: 2.3pt, dash: (7pt, 3pt)), (thickness: 2.3pt, dash: "dotted"), 3pt + luma(150), 1pt).at(calc.rem(n, 5))
      place(top + left, dx: x * width, dy: y * height, rect(width: w * width, height: h * height, stroke: stroke))
      if label != "" {
        let tag = box(fill: white, inset: 1pt, text(size: 9pt * zoom, bold(label)))
        place(top + left, dx: x * width + 1.5pt, dy: y * height + 1.5pt, tag)
        place(bottom + right, dx: (x + w - columns) * width - 1.5pt, dy: (y + h - rows) * height - 1.5pt, tag)
      }
    }
  })
  if it.rulers != none {
    set text(size: 7.5pt * zoom)
    let (down, across) = it.rulers
    body = grid(columns: 2, gutter: 2pt, [],
      text(size: 7.5pt * zoom, grid(columns: (width,) * columns, align: center, ..across)),
      text(size: 7.5pt * zoom, grid(rows: height, align: right + horizon, ..down)), body)
  }
  stack(spacing: 0.35em, align(center, text(size: 0.88em, style: "italic", it.title + sym.zws)), align(center, body))
}

#let draw(it, zoom: 1) = {
  if type(it) == str { return pad(top: 0.6em, text(size: 1.3em, it)) }
  let kind = it.is
  set text(dir: ltr) if kind in ("grid", "row")
  if kind == "paragraph" { prose(spans(it.words)) }
  else if kind == "gaps" { par(leading: 1.15em, spacing: 1.1em, it.pieces.map(piece => spans(piece.words) + if piece.entry != "" { spans((("gap", piece.entry),)) }).join()) }
  else if kind == "formula" {
    let hidden = type(it.text) != str
    let words = if hidden { it.text.answer } else { it.text }
    let body = if words == none { v(1.1em) } else { text(dir: ltr, fill: if hidden { answer-ink } else { black }, weight: if hidden { "bold" } else { "regular" }, typed(unbroken(words))) }
    block(width: 100%, inset: (x: 6pt, y: 4.5pt), radius: 2pt, stroke: 0.5pt, fill: if not hidden { luma(246) }, spacing: 0.5em, body)
  }
  else if kind == "grid" { box(draw-grid(it, zoom)) }
  else if kind == "arrow" { stack(spacing: 0.2em, align(center, text(size: 0.85em, style: "italic", it.text)), align(center, text(size: 1.4em, sym.arrow.r))) }
  else if kind == "row" {
    // An arrow stays on the line of whatever it points at.
    let groups = ((),)
    for part in it.parts {
      groups.last().push(draw(part, zoom: zoom))
      if type(part) != str and part.is != "arrow" { groups.push(()) }
    }
    let group(parts) = box(baseline: 50%, if parts.len() == 1 { parts.first() } else { grid(columns: parts.len(), column-gutter: 0.65em, align: horizon, ..parts) })
    par(leading: 1em, spacing: 0.8em, groups.filter(parts => parts != ()).map(group).join(h(0.65em, weak: true) + sym.zws))
  }
  else if kind == "table" {
    let writing = it.rows.flatten().any(cell => type(cell) == dictionary)
    table(
      columns: it.head.len(), rows: if writing { (auto, 7.5mm * zoom) } else { auto },
      stroke: 0.45pt, inset: (x: 0.75em, y: 0.4em), align: center + horizon,
      fill: (x, y) => if y == 0 or is-worked(it.rows.at(y - 1).at(x)) { pale },
      table.header(..it.head.map(bold)),
      ..it.rows.flatten().map(cell => if type(cell) == str { cell } else { box(width: 5.5em, shown(cell)) }),
    )
  }
  else if kind == "blanks" {
    let pairs = it.boxes.map(((words: label, entry: cell)) => {
      let long = cell.answer != none and cell.answer.len() > 10
      (spans(label), box(width: if long { auto } else { 6em }, inset: (x: 3pt), height: 2.05em, stroke: 0.45pt, align(center + horizon, shown(cell))))
    })
    let labelled = grid.with(columns: 2, column-gutter: 0.45em, row-gutter: 0.3em, align: horizon)
    if it.stacked { labelled(..pairs.flatten()) }
    else { par(leading: 0.5em, pairs.map(pair => box(labelled(..pair))).join(h(1.1em, weak: true) + sym.zws)) }
  }
  else if kind == "lines" {
    let label = if it.label != "" { italic(it.label) + h(0.5em) }
    let answer = it.answer.answer
    if answer != none { if answer.words != () { par(label + answered(spans(answer.words))) } }
    else {
      grid(columns: 1fr, rows: (1.9em,) * it.count, stroke: (bottom: 0.4pt + luma(90)), align: bottom, inset: (bottom: 2pt), label, ..([],) * (it.count - 1))
    }
  }
  else if kind == "steps" and it.steps.len() == 1 { it.steps.first().map(draw).join() }
  else if kind == "steps" {
    for (n, parts) in it.steps.enumerate() { hanging(numbering("a)", n + 1), 1.5em, parts.map(draw).join()) }
  }
  else if kind == "statements" {
    grid(columns: (1.65em, auto) * it.columns, column-gutter: (0.5em, 1.4em) * it.columns, row-gutter: 0.3em, align: horizon,
      ..it.boxes.map(((entry: mark, words)) => (
        box(width: 1.65em, height: 1.65em, stroke: 0.45pt, align(center + horizon, shown(mark))), spans(words),
      )).flatten())
  }
}

#let section-title(title) = block(sticky: true, above: 1.7em, below: 0.7em, width: 100%, stroke: (bottom: 0.9pt), inset: (bottom: 3.5pt), text(size: 1.2em, weight: "bold", title))

// Only a long exercise may split across pages, and then between its grids.
#let exercise(it) = block(breakable: it.long, above: 1.35em, sticky: it.number == none, {
  let body = {
    if it.words.len() > 0 { prose(spans(it.words)) }
    it.body.map(draw).join()
    let working = it.working.answer
    if working != none and working.words.len() > 0 {
      block(stroke: (left: 1.5pt + answer-ink), inset: (left: 6pt, y: 2pt), text(size: 0.9em, fill: answer-ink, spans(working.words)))
    }
  }
  if it.number == none { body } else { hanging(bold(str(it.number)), 1.9em, body) }
})

#let worksheet(copy, words) = {
  grid(columns: (1fr, auto), align: bottom, column-gutter: 1em,
    text(size: 2em, weight: "bold", data.title),
    if copy.name != none { text(size: 1.15em, copy.name) } else [#words.name #box(width: 58mm, stroke: (bottom: 0.5pt))],
  )
  if copy.partners != "" { align(right, text(size: 0.9em, style: "italic", copy.partners)) }
  if copy.aims.len() > 0 {
    block(width: 100%, fill: pale, inset: 8pt, radius: 3pt, above: 1em, { bold(words.aims); list(..copy.aims.map(aim => spans(aim.words))) })
  }
  for section in copy.parts {
    if section.new_page { pagebreak(weak: true) }
    let body = section-title(section.title) + section.exercises.map(exercise).join()
    if section.together { block(breakable: false, above: 1.7em, body) } else { body }
  }
}

#let footer(left) = text(size: 8.5pt, grid(columns: (1fr, auto), left, context counter(page).display()))
