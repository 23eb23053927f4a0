// Pupils' pages. Each copy starts on the front of a sheet, for double-sided printing.
#import "pages.typ": *
#set page(paper: data.paper, margin: margin, flipped: is-large)

// A footer that held the code itself would be a style of that pupil's, and then Typst could reuse
// no layout from one pupil to the next.
#let owner = state("owner", "")
#let each-copy((copies, size, ..rest), labels: none) = {
  let spacing = rest.at("spacing", default: 1)
  show: document-style.with(size: size * shrink * 1pt, spacing: spacing)
  for copy in copies {
    {
      set page(footer: footer(context owner.get()), numbering: labels)
      counter(page).update(1)
      owner.update((data.title, copy.number, copy.code).filter(part => part != "").join(" · "))
      pupils-pages(copy, spacing: spacing)
      if "measuring" in data {
        block(spacing: 0pt, context [#metadata(here().page() - 1 + (here().position().y - margin.top) / (267mm * shrink)) <end>])
      }
    }
    // Even the last copy ends on the back of a sheet, since another may be joined to it later.
    if "measuring" not in data { pagebreak(weak: true, to: "odd") }
  }
}
// The pages' labels are not printed. They show where a handout's homework starts.
#if "homework" in data {
  each-copy(data, labels: "1")
  each-copy(data.homework, labels: "H1")
} else { each-copy(data) }
#if "locating" in data {
  context [#metadata(query(<spot>).map(each => each.location().position()).map(at => (at.page, at.y / page.height))) <spots>]
}
