// Large type, a step to a page, for projecting or for copying onto the board.
#import "elements.typ": *
#show: document-style.with(size: 22pt)
#set page(paper: data.paper, flipped: true, margin: 15mm)

#for (title, exercise: step) in data.slides {
  pagebreak(weak: true)
  text(size: 1.4em, weight: "bold", title)
  par(spans(step.words))
  // As large as fits, but no more than three times the worksheet's size.
  block(height: 1fr, width: 100%, layout(room => {
    let body(zoom) = block(width: room.width, step.body.map(part => align(center, draw(part, zoom: zoom))).join())
    let zoom = (3, 2.6, 2.2, 1.8, 1.5).find(zoom => measure(body(zoom)).height <= room.height)
    block(height: room.height, align(horizon, body(if zoom == none { 1.2 } else { zoom })))
  }))
  let working = step.working.answer
  if working != none { text(size: 0.8em, fill: answer-ink, spans(working.words)) }
}
