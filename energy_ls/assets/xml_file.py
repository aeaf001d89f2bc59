"""Reads XML as LibGDX does: always as UTF-8, and without entities of the file's own."""

from xml.etree.ElementTree import Element, ParseError, fromstring

from energy_ls.core.errors import EnergyLsError


def parse_xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise EnergyLsError("it declares entities")
    try:
        return fromstring(text.lstrip("\ufeff \t\r\n"))
    except (ParseError, ValueError) as error:
        raise EnergyLsError(str(error)) from error
