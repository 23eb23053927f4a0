"""odfpy elements by their prefixed names, and XML that is the same on every run."""

import re
from typing import Any

from odf.element import Element

_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
NAMESPACES = {
    **{name: _OASIS(name) for name in ("office", "style", "text", "table", "config", "chart")},
    "number": _OASIS("datastyle"),
    "draw": _OASIS("drawing"),
    "fo": _OASIS("xsl-fo-compatible"),
    "svg": _OASIS("svg-compatible"),
    "meta": _OASIS("meta"),
    "manifest": _OASIS("manifest"),
    "of": "urn:oasis:names:tc:opendocument:xmlns:of:1.2",
    "ooo": "http://openoffice.org/2004/office",
    "xlink": "http://www.w3.org/1999/xlink",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}
_DECLARATIONS = "".join(f' xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def element(tag: str, /, *children: Any, **attributes: object) -> Any:
    """`fo_font_size=…` is `fo:font-size`. Attributes and children that are None are left out."""
    prefix, name = tag.split(":")
    made = Element(qname=(NAMESPACES[prefix], name), check_grammar=False)
    for key, value in attributes.items():
        if value is not None:
            prefix, name = key.replace("_", "-").split("-", 1)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            made.setAttrNS(NAMESPACES[prefix], name, text)
    for child in children:
        if isinstance(child, str):
            made.addText(child, check_grammar=False)
        elif child is not None:
            made.addElement(child, check_grammar=False)
    return made


def style(name: str, family: str, *properties: Any, **attributes: object) -> Any:
    return element("style:style", *properties, style_name=name, style_family=family, **attributes)


def declared(xml: str | bytes) -> str:
    """odfpy declares whichever namespaces the process has met so far. Declare ours instead."""
    text = xml.decode() if isinstance(xml, bytes) else xml
    return re.sub(r'( xmlns:\w+="[^"]*")+', _DECLARATIONS, text, count=1)
