"""Reads the installed C headers, which clang-format keeps regular."""

import re

from program import ROOT

FOLDERS = ["physics", "clients/c", "clients/predict", "server"]
HEADERS = [path for folder in FOLDERS for path in sorted((ROOT / folder / "include/kerf").glob("*.h"))]


def bare(text):
    return re.sub(r"^#(.*\\\n)*.*", "", re.sub(r"/\*.*?\*/", "", text, flags=re.S), flags=re.M)


def tight(text):
    return " ".join(text.split())


def purpose(header):
    """The first sentence of its opening comment."""
    opening = re.match(r"/\*(.*?)\*/", header.read_text(), re.S)[1].replace("\n *", " ")
    return re.match(r".*?\.(?= |$)", tight(opening))[0]


def functions(text):
    """The prototypes, by name."""
    found = re.finditer(r"^(?!typedef)\w[\w *]*?\b(kerf_\w+)\([^;]*\);", bare(text), re.M)
    return {each[1]: tight(each[0]) for each in found}


def sections(header):
    """The functions' names, under the header's own headings."""
    parts = ["", *re.split(r"/\* ---- (.*?) ----.*?\*/", header.read_text(), flags=re.S)]
    return [(title, list(functions(text))) for title, text in zip(parts[::2], parts[1::2], strict=True)]


def limits(header):
    """The name, the value and the remark of each."""
    return re.findall(r"^#define (KERF_M(?:AX|IN)_\w+) +(.+?) *(?:/\* (.*) \*/)?$", header.read_text(), re.M)


def members(body):
    """Of a struct, one for each name: `double x, y;` gives `double x` and `double y`."""
    for declaration in filter(None, map(tight, body.split(";"))):
        first, *others = [declaration] if "(" in declaration else declaration.split(", ")
        yield first
        yield from (f"{first.rpartition(' ')[0]} {other}" for other in others)


def declarations(header):
    """All that a program can name, in groups. Members and enumerators carry their places."""
    text = header.read_text()
    groups = {"macros": re.findall(r"^#define (KERF_\w+)[ (]", text, re.M)}
    groups["functions"] = list(functions(text).values())
    groups["types"] = [tight(each) for each in re.findall(r"^typedef [^{;]*;", bare(text), re.M)]
    for kind, name, body in re.findall(r"^(?:typedef )?(struct|enum) (\w*) ?\{(.*?)\}", bare(text), re.M | re.S):
        items = members(body) if kind == "struct" else map(tight, body.rstrip(", \n").split(","))
        groups.setdefault(name or "constants", []).extend(f"{i}: {each}" for i, each in enumerate(items))
    return groups
