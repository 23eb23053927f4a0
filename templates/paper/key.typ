// The teacher's key: the plan, the worksheet with its answers, and each pupil's own answers.
#import "elements.typ": *
#show: document-style
#let words = data.words
#set page(paper: data.paper, margin: (x: 16mm, top: 14mm, bottom: 16mm), footer: footer([#data.title · #words.key]))

#if data.plan.len() > 0 {
  text(size: 2em, weight: "bold")[#data.title: #words.key]
  par(spans(data.before.words))
  section-title(words.plan)
  table(columns: (auto, 9em, 1fr), stroke: (x: none, y: 0.4pt), inset: (x: 5pt, y: 6pt),
    ..data.plan.map(row => (row.time, strong(row.title), spans(row.words))).flatten())
  if data.mistakes.len() > 0 {
    section-title(words.mistakes)
    list(spacing: 0.8em, ..data.mistakes.map(each => spans(each.words)))
  }
  pagebreak()
}

#if data.plan.len() == 0 and data.pupils.len() > 0 { par(emph(words.before_class)) }
#worksheet(data.copy, words)

#if data.pupils.len() > 0 {
  set page(flipped: true, margin: (x: 10mm, top: 12mm, bottom: 14mm))
  section-title(words.per_pupil)
  par(words.per_pupil_note)
  set text(size: 9pt, spacing: 170%)
  table(columns: data.pupils.first().len(), stroke: 0.4pt, inset: 4pt,
    fill: (_, y) => if y == 0 { pale },
    table.header(..data.pupils.first().map(strong)),
    ..data.pupils.slice(1).flatten().map(words => table.cell(breakable: false, words)))
}
