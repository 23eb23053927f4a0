// A drawing on a page of its own size, under a second that is turned to read upwards.
#import "drawing.typ": draw-figure
#let (drawing, turned) = json("data.json")
#set page(width: drawing.width * 1mm, height: drawing.height * 1mm, margin: 0pt)
#set text(font: "Noto Sans")
#place(draw-figure(drawing))
#place(dy: drawing.height * 1mm, rotate(-90deg, origin: top + left, draw-figure(turned)))
