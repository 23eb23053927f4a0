// Sets each piece of maths once, to learn whether it has a mistake.
#import "elements.typ": data, spans
#for maths in data.maths { par(spans((("maths", maths),))) }
