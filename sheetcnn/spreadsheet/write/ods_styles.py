"""Cell, row, column and page styles of an .ods document, each made when first asked for."""

from collections.abc import Callable, Hashable
from typing import Any

from sheetcnn.spreadsheet.workbook import FONT, PAPER_COLOUR, TEXT_COLOUR, Style
from sheetcnn.spreadsheet.write.odf_elements import element, style

_ALIGN = {"left": "start", "center": "center", "right": "end"}


def _colour(rgb: str | None) -> str | None:
    return f"#{rgb.lower()}" if rgb else None


def _border(look: Style) -> str:
    return f"0.75pt solid {_colour(look.border)}" if look.border else "none"


class Styles:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._names: dict[Hashable, str] = {}
        unchecked = {"fo_language": "zxx", "fo_country": "none"}  # no red squiggle under "ReLU"
        font = element(
            "style:text-properties", fo_font_family=FONT, fo_font_size="10pt", **unchecked
        )
        document.styles.addElement(element("style:default-style", font, style_family="table-cell"))
        # A sheet that a pupil adds has this style. Its fill hides the grid, so it draws its own.
        paper = element(
            "style:table-cell-properties",
            fo_background_color=_colour(PAPER_COLOUR),
            fo_border="0.05pt solid #cccccc",
        )
        ink = element("style:text-properties", fo_color=_colour(TEXT_COLOUR))
        document.styles.addElement(style("Default", "table-cell", paper, ink))
        # Today's Calc lets only a named style take that border away again.
        bare = element("style:table-cell-properties", fo_border="none")
        document.styles.addElement(
            style("Paper", "table-cell", bare, style_parent_style_name="Default")
        )

    def _named(self, prefix: str, key: Hashable, make: Callable[[str], Any]) -> str:
        if (prefix, key) not in self._names:
            name = self._names[prefix, key] = f"{prefix}{len(self._names) + 1}"
            # Conditions can only apply styles that users see by name.
            shared = prefix in ("Highlight", "N")
            home = self._document.styles if shared else self._document.automaticstyles
            home.addElement(make(name))
        return self._names[prefix, key]

    def column(self, mm: float) -> str:
        def make(name: str) -> Any:
            width = element("style:table-column-properties", style_column_width=f"{mm:.2f}mm")
            return style(name, "table-column", width)

        return self._named("co", mm, make)

    def row(self, mm: float) -> str:
        def make(name: str) -> Any:
            height = element(
                "style:table-row-properties",
                style_row_height=f"{mm:.2f}mm",
                style_use_optimal_row_height=False,
            )
            return style(name, "table-row", height)

        return self._named("ro", mm, make)

    def table(self, wide: bool) -> str:
        """A sheet that prints on one A4 page, under its name."""

        def make(name: str) -> Any:
            width, height = ("297mm", "210mm") if wide else ("210mm", "297mm")
            page = element(
                "style:page-layout-properties",
                fo_page_width=width,
                fo_page_height=height,
                **{f"fo_margin_{edge}": "15mm" for edge in ("top", "bottom", "left", "right")},
                style_print_orientation="landscape" if wide else "portrait",
                style_scale_to_pages=1,
            )
            gap = element(
                "style:header-footer-properties", fo_min_height="8mm", fo_margin_bottom="3mm"
            )
            layout = element(
                "style:page-layout", page, element("style:header-style", gap), style_name=f"p{name}"
            )
            self._document.automaticstyles.addElement(layout)
            master = "Wide" if wide else "Default"
            self._document.masterstyles.addElement(
                element(
                    "style:master-page",
                    element("style:header", element("text:p", element("text:sheet-name"))),
                    element("style:footer", style_display=False),
                    style_name=master,
                    style_page_layout_name=f"p{name}",
                )
            )
            shown = element("style:table-properties", table_display=True)
            return style(name, "table", shown, style_master_page_name=master)

        return self._named("ta", wide, make)

    def cell(self, look: Style) -> str:
        def make(name: str) -> Any:
            box = element(
                "style:table-cell-properties",
                fo_background_color=_colour(look.fill),
                fo_border=_border(look),
                fo_wrap_option="wrap" if look.wrap else None,
                style_shrink_to_fit=look.shrink or None,
                style_text_align_source="fix",
                style_vertical_align="top" if look.top else "middle",
            )
            return style(
                name,
                "table-cell",
                box,
                element("style:paragraph-properties", fo_text_align=_ALIGN[look.align]),
                _text(look, f"{look.size:g}pt"),
                style_parent_style_name="Paper",
                style_data_style_name=self._number(look),
            )

        return self._named("ce", look, make)

    def highlight(self, look: Style) -> str:
        """Calc takes from "Default" what this leaves out, so it must repeat the cell's border."""

        def make(name: str) -> Any:
            box = element(
                "style:table-cell-properties",
                fo_background_color=_colour(look.fill),
                fo_border=_border(look),
            )
            return style(name, "table-cell", box, _text(look, None))

        return self._named("Highlight", look, make)

    def _number(self, look: Style) -> str | None:
        if look.notation == "plain" and look.decimals is None:
            return None

        def make(name: str) -> Any:
            digits = {"number_decimal_places": look.decimals or 0, "number_min_integer_digits": 1}
            if look.notation == "hidden":
                parts = [element("number:text", " ")]
            else:
                parts = [element("number:number", **digits)]
            if look.notation == "percent":
                sign = element("number:text", "%")
                return element("number:percentage-style", *parts, sign, style_name=name)
            return element("number:number-style", *parts, style_name=name)

        return self._named("N", (look.notation, look.decimals), make)


def _text(look: Style, size: str | None) -> Any:
    return element(
        "style:text-properties",
        fo_color=_colour(look.colour),
        fo_font_size=size,
        style_font_size_asian=size,
        style_font_size_complex=size,
        fo_font_weight="bold" if look.bold else None,
    )
