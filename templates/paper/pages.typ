// One pupil's pages, which the worksheet, the homework and the key all print.
#import "elements.typ": *
#let words = data.words

// Letter is shorter than A4. With everything 4% smaller, its pages break in the same places.
#let shrink = if data.paper == "a4" or is-large { 1 } else { 0.96 }
#let margin = if shrink == 1 { (x: 16mm, top: 14mm, bottom: 16mm) } else { (x: (8.5in - 178mm * shrink) / 2, top: 9.5mm, bottom: 11in - 9.5mm - 267mm * shrink) }

#let panel(spacing: 1, ..rest) = block(width: 100%, fill: pale, inset: 0.9em * spacing, radius: 0.45em, ..rest)
#let bullets(paragraphs) = list(..paragraphs.map(each => spans(each.words)))

#let opening(it, name, partners, number, spacing) = {
  let with-line(width) = {
    if number != "" { box(fill: pale, outset: (y: 0.3em), inset: (x: 0.4em), radius: 0.25em, bold(number)) + h(0.5em) }
    if name != none { text(size: 1.1em, name) } else [#words.name #box(width: width, stroke: (bottom: 0.5pt))]
    if partners != "" { small(italic(" " + partners)) }
  }
  // The line for a name gets shorter beside a long title, rather than dropping below its label.
  let signed = if name != none { with-line(0pt) } else {
    layout(room => {
      let (least, usual) = (7em, if is-large { 11em } else { 15em }).map(each => each.to-absolute())
      with-line(calc.max(least, calc.min(usual, room.width - measure(with-line(1pt)).width)))
    })
  }
  // The last lesson's line takes its room from the margin and the gaps, so that nothing below moves.
  let squeezed = it.recall != none and not is-large
  let lift = if shrink == 1 { 1.15em } else { 0.8em }
  if squeezed { v(-lift) }
  block(below: if squeezed { lift / 2 } else { 0.85em }, grid(columns: (auto, 1fr), column-gutter: 1.5em, align: (bottom + start, bottom + end), small(text(fill: luma(80), upper(it.series))), signed))
  if it.recall != none { block(above: 0pt, below: if squeezed { lift / 2 + 0.22em } else { 0.85em }, small(spans(it.recall.words))) }
  main-title(it.headline)
  v(0.9em, weak: true)
  it.strip.map(draw).join()
  if it.words != () { par(spans(it.words)) }
  if it.aims != () { panel(spacing: spacing, { bold(words.aims); bullets(it.aims) }) }
}

#let closing(it, spacing) = block(breakable: is-large, above: 1.5em * spacing, {
  let lists = ()
  if it.summary != () { lists.push(heading(level: 3, words.summary) + bullets(it.summary)) }
  if it.glossary != () { lists.push(heading(level: 3, words.glossary) + it.glossary.map(each => par(spacing: 0.65em, spans(each.words))).join()) }
  if lists != () { panel(spacing: spacing, if is-large { lists.join(v(1em)) } else { grid(columns: (1fr,) * lists.len(), column-gutter: 1.6em, ..lists) }) }
  if it.words != () {
    block(width: 100%, stroke: 0.13em + ink, inset: 0.8em, radius: 0.45em, align(center, text(size: 1.1em, fill: ink, [#words.remember ] + bold(spans(it.words)))))
  }
})

#let pupils-pages(copy, spacing: 1) = {
  spot + opening(copy.opening, copy.name, copy.partners, copy.number, spacing) + spot
  for part in copy.parts {
    if part.new_page { pagebreak(weak: true) }
    let body = spot + section-title(part.title) + spot + part.exercises.map(exercise.with(spacing: spacing)).join()
    if part.together and not is-large { block(breakable: false, above: 1.5em * spacing, body) } else { body }
  }
  if copy.closing != none { spot + closing(copy.closing, spacing) + spot }
}
