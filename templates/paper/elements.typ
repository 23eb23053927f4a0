// How each element of sheetcnn/paper/elements.py is drawn. Everything must survive a photocopier.
// Lengths are in em, so the same elements serve for large print and for slides.
#import "drawing.typ": draw-figure
// Typst reuses no layout from a function that mentions `data`, so `draw` uses only small parts of it.
#let data = json("data.json")
#let language = data.at("language", default: "en")
#let ink = rgb("#1f2a44")
#let pale = luma(242)
#let answer-ink = rgb("#0b3d91")
#let usual-size = 10.5pt
#let is-large = data.at("size", default: 0) >= 18
// A length that is so many millimetres at the usual size of type.
#let mm(count) = count * 1mm / usual-size * 1em
// In large print, nothing is smaller than the body text.
#let small(body, size: 0.88) = text(size: if is-large { 1em } else { size * 1em }, body)
#let bold = text.with(weight: "bold")
#let italic = text.with(style: "italic")

// Wherever it is given, a `spacing` below 1 closes up the gaps, to save a sheet of paper.
#let document-style(body, size: usual-size, spacing: 1) = {
  set document(title: data.title)
  set text(font: "Noto Sans", size: size, lang: language, hyphenate: false)
  set par(leading: 0.58em - 0.2em * (1 - spacing), spacing: 0.75em - 0.3em * (1 - spacing))
  set block(spacing: 0.75em * spacing)
  set list(spacing: 0.65em)
  set heading(outlined: false, bookmarked: false)
  show heading: set text(size: size, fill: ink)
  show heading.where(level: 1): set block(above: 0pt, below: 0pt)
  show heading.where(level: 2): set block(above: 1.5em * spacing, below: 0.75em)
  show heading.where(level: 3): set block(above: 0pt, below: 0.7em)
  show figure: set block(spacing: 0.85em * spacing, breakable: is-large)
  show "−": set text(style: "normal")  // the italic minus is as short as a hyphen
  show math.equation: set text(size: 1.12em, weight: 450)
  // Typst's own list has Punjabi, and lacks Sorani and Dari.
  let leftwards = language in ("ar", "ckb", "dv", "fa", "he", "ks", "prs", "ps", "sd", "ug", "ur", "yi")
  set text(dir: if leftwards { rtl } else { ltr })
  if leftwards {
    // Sums and minus signs run left to right on any page.
    show regex("[−(]*\b[0-9]([-0-9 −+×÷=()./]*[0-9)])?"): it => "\u{2066}" + it + "\u{2069}"
    body
  } else { body }
}

#let main-title(title) = heading(level: 1, text(size: if is-large { 1.4em } else { 1.85em }, title))
#let section-title(title) = heading(level: 2, text(size: 1.25em, title))
#let footer(left) = small(size: 0.8, text(fill: luma(80), grid(columns: (1fr, auto), left, context counter(page).display("1"))))

#let typed(words) = small(text(font: "DejaVu Sans Mono", words), size: 0.9)
// A long formula may break after a separator or a sign, and nowhere else.
#let unbroken(formula) = formula.matches(regex("[^;,+*]*[;,+*]|[^;,+*]+")).map(part => box(part.text)).join(sym.zws)
#let answered(body) = text(fill: answer-ink, weight: "bold", style: "italic", body)

#let spans(parts, display: false) = for (kind, value) in parts {
  if kind == "plain" { value }
  else if kind == "bold" { bold(value) }
  else if kind == "code" { box({ set text(dir: ltr); typed(value) }) }
  else {
    // `std` would give maths the whole of Typst's library, which can read files.
    let body = eval(value, mode: "math", scope: (std: math.op("std"))).body
    // A fraction or a sum in a table makes its row as tall as it needs.
    set text(top-edge: "bounds", bottom-edge: "bounds") if display
    box(math.equation(alt: value, if display { math.display(body) } else { body }))
  }
}
#let shown(cell) = {
  if type(cell) == str { cell }
  else if "worked" in cell { italic(cell.worked) }
  else if cell.answer != none { answered(cell.answer) }
}
#let is-worked(cell) = type(cell) == dictionary and "worked" in cell

// A label in the margin. A grid would do it too, but lays out its cells twice.
#let hanging(label, indent, body) = block(width: 100%, {
  place(start + top, label)
  align(end, block(width: 100% - indent, align(start, body)))
})

#let draw-grid(it) = {
  // Small cells have small numbers, except in large print, where the cells grow instead.
  let share = calc.min(1, it.side * 1.55 / 10.5)
  let grow = if is-large { 1 / share } else { 1 }
  let (width, height) = (mm(it.width * grow), mm(it.side * grow))
  let (rows, columns) = (it.rows.len(), it.rows.first().len())
  let fill = if it.greys != none {
    // Darkest is a mid grey, so that black numbers survive a photocopier.
    (x, y) => luma(int(165 + 90 * it.greys.at(y).at(x)))
  } else if is-worked(it.rows.first().first()) {
    (x, y) => if is-worked(it.rows.at(y).at(x)) { pale }
  }
  let heavy = if it.blocks == none { () } else {
    let (down, across) = it.blocks
    range(0, rows + 1, step: down).map(y => table.hline(y: y, stroke: 0.17em + black))
    range(0, columns + 1, step: across).map(x => table.vline(x: x, stroke: 0.17em + black))
  }
  let is-blank = it.rows.flatten().any(cell => type(cell) == dictionary)
  let cells = it.rows.flatten().map(cell => small(shown(cell), size: share))
  let body = box(width: columns * width, height: rows * height, {
    set text(dir: ltr)
    table(columns: (width,) * columns, rows: height, inset: 0pt, stroke: if is-blank { 0.06em } else { 0.045em + luma(110) }, fill: fill, align: center + horizon, ..cells, ..heavy)
    for (n, (x, y, w, h, label)) in it.boxes.enumerate() {
      let stroke = (0.22em, (thickness: 0.22em, dash: (0.66em, 0.3em)), (thickness: 0.22em, dash: "dotted"), 0.3em + luma(150), 0.1em).at(calc.rem(n, 5))
      place(top + left, dx: x * width, dy: y * height, rect(width: w * width, height: h * height, stroke: stroke))
    }
    for (x, y, w, h, label) in it.boxes {
      if label != "" {
        let tag = box(fill: white, inset: 0.1em, small(bold(label), size: 0.85))
        place(top + left, dx: x * width + 0.15em, dy: y * height + 0.15em, tag)
        place(bottom + right, dx: (x + w - columns) * width - 0.15em, dy: (y + h - rows) * height - 0.15em, tag)
      }
    }
  })
  if it.rulers != none {
    let (down, across) = it.rulers.map(names => names.map(small.with(size: 0.72)))
    body = grid(columns: 2, gutter: 0.2em, [], grid(columns: (width,) * columns, align: center, ..across), grid(rows: height, align: right + horizon, ..down), body)
  }
  // A screen reader says the rows in turn. A tag for each cell would double a class's file.
  let said(cell) = if type(cell) == str { cell } else { cell.at("worked", default: cell.at("answer", default: none)) }
  let alt = it.rows.map(row => row.map(cell => if said(cell) in (none, "") { "?" } else { said(cell) }))
  let alt = if alt.flatten().any(cell => "," in cell) { alt.map(row => row.join("; ")).join(" / ") } else { alt.map(row => row.join(", ")).join("; ") }
  figure(alt: (it.title, str(rows) + "×" + str(columns) + ":", alt).join(" ").trim(), kind: image, numbering: none, outlined: false,
    pdf.artifact(stack(spacing: 0.45em, align(center, small(it.title + sym.zws)), align(center, body))))
}

// A figure grows with the type as far as the page allows. In large print its pieces wrap.
#let draw-pieces(it) = layout(room => {
  set text(costs: (widow: 0%, orphan: 0%))  // so that a page may end between two rows of pieces
  let wanted = text.size / usual-size * if is-large { 1.4 } else { 1 }
  let pieces = it.pieces.map(piece => {
    let scale = calc.min(wanted, room.width / (piece.width * 1mm), if is-large { 150 / piece.height } else { 9 })
    pdf.artifact(draw-figure(piece, scale: scale))
  })
  if pieces.len() == 1 { return align(center, pieces.first()) }
  let rows = align(center, par(leading: 1em, pieces.map(box.with(baseline: 50%)).join(h(0.3em))))
  block(width: 100%, breakable: measure(rows, width: room.width).height > 179mm, rows)
})

// The widths of a table of words. Long texts would leave nothing for the columns that share the
// rest, so those then get what their longest words need, and the long texts wrap.
#let uncrowded(columns, it, room) = {
  let widest(x, pieces) = calc.max(0pt, ..(it.head, ..it.rows).enumerate().filter(((_, row)) => row != ()).map(((y, row)) => {
    let cell = row.at(x).at("answer", default: row.at(x))
    if cell == none { () } else { pieces(cell.words).map(part => measure(if y == 0 { bold(spans(part)) } else { spans(part) }).width) }
  }).flatten()) + 1.2em.to-absolute()
  let words(parts) = parts.map(((kind, value)) => (if kind in ("plain", "bold") { value.split(" ") } else { (value,) }).map(word => ((kind, word),))).sum(default: ())
  let needs = columns.enumerate().map(((x, width)) => if width == auto { widest(x, parts => (parts,)) } else { calc.max(4em.to-absolute(), widest(x, words)) })
  let shared = needs.zip(columns).filter(((_, width)) => width != auto).map(array.first)
  if needs.sum() - shared.sum() + calc.max(..shared) * shared.len() <= room { columns }
  else if needs.sum() <= room { needs.zip(columns).map(((need, width)) => if width == auto { auto } else { need / 1pt * 1fr }) }
  else { needs.zip(columns).map(((need, width)) => if width == auto { auto } else { need }) }
}

#let draw(it) = {
  if type(it) == str { return pad(top: 1em, text(size: 1.3em, it)) }
  let kind = it.is
  set text(dir: ltr) if kind in ("grid", "row")
  if kind == "paragraph" { par(spans(it.words)) }
  else if kind == "figure" { figure(alt: it.alt, kind: image, numbering: none, outlined: false, if it.inline { context pdf.artifact(draw-figure(it.pieces.first(), scale: text.size / usual-size)) } else { block(width: 100%, draw-pieces(it)) }) }
  else if kind == "gaps" {
    let gap(cell) = box(width: 8em, stroke: (bottom: 0.5pt), outset: (bottom: 2pt), align(center, shown(cell)))
    par(leading: 1.2em, spacing: 1.2em, it.pieces.map(piece => spans(piece.words) + if piece.entry != "" { gap(piece.entry) }).join())
  }
  else if kind == "formula" {
    let hidden = type(it.text) != str
    let words = if hidden { it.text.answer } else { it.text }
    let body = if words == none { v(1.35em) } else { text(dir: ltr, fill: if hidden { answer-ink } else { black }, weight: "bold", typed(unbroken(words))) }
    block(width: 100%, inset: (x: 0.6em, y: 0.5em), radius: 0.25em, stroke: 0.06em, fill: if not hidden { pale }, spacing: 0.55em, body)
  }
  else if kind == "grid" { box(draw-grid(it)) }
  else if kind == "arrow" { pad(top: 0.4em, stack(spacing: 0.25em, align(center, small(it.text)), align(center, text(size: 1.4em, sym.arrow.r)))) }
  else if kind == "row" {
    // An arrow stays on the line of whatever it points at.
    let groups = ((),)
    for part in it.parts {
      groups.last().push(draw(part))
      if type(part) != str and part.is != "arrow" { groups.push(()) }
    }
    let group(parts) = box(baseline: 50%, if parts.len() == 1 { parts.first() } else { grid(columns: parts.len(), column-gutter: 0.8em, align: horizon, ..parts) })
    par(leading: 1em, spacing: 0.75em, groups.filter(parts => parts != ()).map(group).join(h(0.8em, weak: true) + sym.zws))
  }
  else if kind == "table" {
    let writing = it.rows.flatten().any(cell => type(cell) == dictionary)
    let room = if it.head.len() > 6 or is-large { 3.2em } else { 5em }
    table(
      columns: it.head.len(), stroke: 0.045em + luma(110), inset: (x: 0.65em, y: if writing { 0.62em } else { 0.45em }), align: center + horizon,
      fill: (x, y) => if y == 0 or is-worked(it.rows.at(y - 1).at(x)) { pale },
      table.header(..it.head.map(bold)),
      ..it.rows.flatten().map(cell => if type(cell) == str { cell } else { box(width: room, shown(cell)) }),
    )
  }
  else if kind == "wordtable" {
    let count = it.rows.first().len()
    let is-blank(x) = it.rows.any(row => "answer" in row.at(x))
    let writing = range(count).any(is-blank)
    let cell(it) = if "answer" not in it { spans(it.words, display: true) }
      else if it.answer == none { box(height: 1.3em) } else { text(fill: answer-ink, spans(it.answer.words, display: true)) }
    let usual = range(count).map(x => if is-blank(x) or (x == count - 1 and not writing) { 1fr } else { auto })
    let ruled(columns) = table(
      columns: columns,
      stroke: if writing { 0.045em + luma(110) } else { (x: none, y: 0.04em + luma(190)) },
      inset: (x: 0.6em, y: 0.42em), align: start + horizon, fill: (_, y) => if y == 0 and it.head != () { pale },
      ..if it.head != () { (table.header(..it.head.map(each => bold(spans(each.words)))),) },
      ..it.rows.flatten().map(each => table.cell(breakable: false, cell(each))),
    )
    // Measuring takes time, and lessons are written to fit in English.
    if language == "en" { ruled(usual) } else { layout(room => ruled(uncrowded(usual, it, room.width))) }
  }
  else if kind == "blanks" {
    let pairs = it.boxes.map(((words, entry)) => {
      let long = entry.answer != none and entry.answer.len() > 9
      (spans(words), box(width: if long { auto } else { it.width * 1em }, inset: (x: 0.3em), height: 2.1em, stroke: 0.06em, align(center + horizon, shown(entry))))
    })
    let labelled = grid.with(columns: 2, column-gutter: 0.5em, row-gutter: 0.35em, align: horizon)
    if it.stacked { labelled(..pairs.flatten()) }
    else { par(leading: 0.5em, pairs.map(pair => box(labelled(..pair))).join(h(1.2em, weak: true) + sym.zws)) }
  }
  else if kind == "lines" {
    let label = if it.label != "" { italic(it.label) + h(0.5em) }
    let answer = it.answer.answer
    if answer != none { if answer.words != () { par(label + text(fill: answer-ink, style: "italic", spans(answer.words))) } }
    else {
      block(spacing: 0.2em, grid(columns: 1fr, rows: (2.1em,) * it.count, stroke: (bottom: 0.04em + luma(110)), align: bottom + start, inset: (bottom: 0.25em), label, ..([],) * (it.count - 1)))
    }
  }
  else if kind == "steps" and it.steps.len() == 1 { it.steps.first().map(draw).join() }
  else if kind == "steps" {
    enum(numbering: "a)", spacing: 0.65em, ..it.steps.map(parts => block(breakable: false, parts.map(draw).join())))
  }
  else if kind == "statements" {
    let columns = if is-large { calc.min(2, it.columns) } else { it.columns }
    grid(columns: (1.7em, auto) * columns, column-gutter: (0.5em, 1.4em) * columns, row-gutter: 0.35em, align: horizon + start,
      ..it.boxes.map(((entry, words)) => (
        box(width: 1.7em, height: 1.7em, stroke: 0.06em, align(center + horizon, shown(entry))), spans(words),
      )).flatten())
  }
}

#let badge(number) = box(width: if number.len() > 2 or (is-large and number.len() > 1) { 2em } else { 1.55em }, height: 1.55em, radius: 0.78em, fill: ink,
  align(center + horizon, small(text(fill: white, weight: "bold", number), size: 0.85)))
#let working(it) = if it.working.answer != none and it.working.answer.words != () {
  block(stroke: (left: 1.5pt + answer-ink), inset: (left: 0.6em, y: 0.2em), small(text(fill: answer-ink, spans(it.working.answer.words))))
}

// For the editor, which shows where each part starts and ends.
#let spot = if "locating" in data [#metadata(none)<spot>]

// Only a long exercise may split across pages. A note stays with what follows it.
#let exercise(it, spacing: 1) = {
  let body = {
    spot
    if it.words != () { block(sticky: it.body != () and not (is-large and it.body.first().is == "figure"), spans(it.words)) }
    it.body.map(draw).join()
    working(it)
    spot
  }
  let is-note = it.number == none
  block(breakable: it.long or is-large, above: if is-note { 0.95em } else { 1.35em } * calc.max(spacing, 0.8), sticky: is-note and it.body == () and not is-large,
    if is-note { body } else { hanging(move(dy: -0.42em, badge(it.number)), 2.3em, body) })
}
