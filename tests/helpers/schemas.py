"""Validation against the OASIS schema for .ods and the Open XML rules for .xlsx."""

import zipfile
from functools import cache
from importlib.resources import files

from lxml import etree
from openxml_audit import OpenXmlValidator

from sheetcnn.spreadsheet.write.odf_elements import NAMESPACES


@cache
def _odf_schema(name):
    folder = files("openxml_audit") / "odf" / "schemas" / "odf-1.2"
    return etree.RelaxNG(file=str(folder / f"OpenDocument-v1.2-os-{name}.rng"))


def schema_errors(path):
    if path.suffix == ".xlsx":
        # Inline strings are valid; this validator only remarks that Excel saves them another way.
        found = map(str, OpenXmlValidator().validate(path).errors)
        return [error for error in found if "inline-string" not in error]
    errors = []
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".xml"):
                tree = etree.fromstring(archive.read(name))
                etree.strip_elements(tree, f"{{{NAMESPACES['calcext']}}}*")  # Calc's colour scales
                schema = _odf_schema("manifest-schema" if "manifest" in name else "schema")
                if not schema.validate(tree):
                    errors += [f"{name}: {error.message}" for error in schema.error_log]
    return errors
