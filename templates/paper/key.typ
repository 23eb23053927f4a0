// The teacher's key: what to know, the plan, the pages with their answers, and each pupil's own.
#import "pages.typ": *
#show: document-style.with(size: 10pt)
#set page(paper: data.paper, margin: (x: 16mm, top: 14mm, bottom: 16mm), footer: footer([#data.title · #data.name]))
#let paragraphs(each) = each.map(it => par(spans(it.words))).join()

#if data.plan != () {
  main-title[#data.title: #data.name]
  let recall = data.copies.map(copy => copy.opening.recall).at(0, default: none)
  if recall != none { block(above: 1em, spans(recall.words)) }
  if data.background != () {
    section-title(words.background)
    paragraphs(data.background)
  }
  data.figure.map(draw).join()
  if data.aims != () { panel({ bold(words.teacher_aims); bullets(data.aims) }) }
  section-title(words.plan)
  paragraphs((data.before,))
  let labelled(label, it, style: body => body) = if it.words != () { par(bold(label) + " " + style(spans(it.words))) }
  table(columns: (10.5em, 1fr), stroke: (x: none, y: 0.4pt + luma(150)), inset: (x: 5pt, y: 7pt),
    ..data.plan.map(row => (
      { bold(row.time); linebreak(); row.title; if row.questions != "" { linebreak(); small(row.questions) } },
      { labelled(words.say, row.say, style: body => italic(quote(body))); labelled(words.expect, row.expect); paragraphs((row.notes,)) },
    ).map(table.cell.with(breakable: false))).flatten())
  if data.basis != "" { small(data.basis) }
  if data.mistakes != () { section-title(words.mistakes); bullets(data.mistakes) }
  if data.support != () { section-title(words.support); paragraphs(data.support) }
} else if data.before.words != () and (data.strips != () or data.name != words.key) { par(italic(spans(data.before.words))) }

#for (n, copy) in data.copies.enumerate() {
  if n > 0 or data.plan != () { pagebreak(weak: true) }
  pupils-pages(copy)
}

// Each answer has the shape of its boxes on the pupil's page.
#let brief(answer) = {
  let boxes(rows) = grid(columns: rows.first().len(), stroke: 0.35pt + luma(120), inset: (x: 2.6pt, y: 2.4pt), align: center,
    ..rows.flatten().map(cell => if cell == "" { grid.cell(fill: pale)[] } else { cell }))
  let marks = if answer.marks > 0 { text(size: 0.85em, " [" + str(answer.marks) + "]") }
  box(baseline: 100% - 0.9em, grid(columns: answer.grids.len() + 1, column-gutter: 3pt,
    pad(top: 2.4pt, text(fill: ink, weight: "bold", answer.number) + marks), ..answer.grids.map(boxes)))
}
#if data.strips != () {
  pagebreak(weak: true)
  section-title(words.per_pupil)
  par(words.per_pupil_note)
  v(3mm)
  for strip in data.strips {
    block(breakable: false, width: 100%, spacing: 0pt, inset: (y: 2.4mm), stroke: (top: (thickness: 0.5pt, dash: "dashed")), {
      block(below: 2mm, bold(strip.code) + h(1em) + strip.names)
      set text(size: 8pt, dir: ltr)
      let said = strip.answers.map(it => it.number + ": " + it.grids.flatten().filter(cell => cell != "").join(", ")).join("; ")
      figure(alt: said, kind: image, numbering: none, outlined: false,
        pdf.artifact(block(width: 100%, align(left, par(leading: 2mm, strip.answers.map(brief).join(h(4mm, weak: true) + sym.zws))))))
    })
  }
}
