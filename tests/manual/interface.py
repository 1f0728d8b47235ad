"""Lists what a program can be written against, as groups of items. A later release has every item of an earlier one."""

import inspect
import json
import re

import headers
from program import ROOT, commands, kerf, routes, schema

import kerf as package


def of_c():
    for header in headers.HEADERS:
        for group, items in headers.declarations(header).items():
            yield f"C kerf/{header.name} {group}", items


def of_the_program():
    yield from ((f"kerf {name}", [name, *flags]) for name, flags in commands().items())
    yield "built-in scenes", [line.split()[0] for line in kerf("scenes").splitlines()]
    yield from routes().items()


def choices_of(member):
    options = [member, member.get("items", {}), *member.get("anyOf", [])]
    return [each for option in options for each in option.get("enum", [option.get("const")]) if each is not None]


def keys_of(definition, written_by_users):
    """A key that users may leave out has a `?`, and one that the server always writes a `!`."""
    for key, member in definition.get("properties", {}).items():
        required = key in definition.get("required", [])
        yield key
        if required != written_by_users:
            yield key + "?!"[required]
        yield from (f"{key}: {choice}" for choice in choices_of(member))
        if "default" in member and written_by_users:
            yield f"{key} = {json.dumps(member['default'])}"


def of_the_schemas():
    """A client's messages hold the parts of a scene too."""
    for kind in ("scene", "client", "server"):
        definitions = {kind: schema(kind)} | ({} if kind == "scene" else schema(kind)["definitions"])
        for name, definition in definitions.items():
            yield f"{'from' if kind == 'server' else 'to'} the server {name}", keys_of(definition, kind != "server")


def parameters_of(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            yield f"{name}({each.name})" if each.kind == each.KEYWORD_ONLY else f"{name}({place}: {each.name})"


def of_python():
    """The methods that send commands follow the schemas."""
    for name in package.__all__:
        value, items = getattr(package, name), [name]
        if inspect.isfunction(value):
            items = parameters_of(name, value)
        for key, member in vars(value).items() if inspect.isclass(value) else []:
            if key == "__init__" or not key.startswith("_"):
                items += parameters_of(key, member) if inspect.isfunction(member) else [key]
        yield f"Python {name}", items


def of_typescript():
    for name in ("api", "scene", "errors"):
        text = (ROOT / f"clients/web/src/{name}.ts").read_text()
        for title, body in re.findall(r"^export (?:interface|class) (\w+).*?\{$(.*?)^\}", text, re.M | re.S):
            yield f"TypeScript {title}", [title, *re.findall(r"^    (?:readonly )?(\w+)[?:(<]", body, re.M)]


def of_csharp():
    """The members of each public type, by their indentation."""
    for path in sorted((ROOT / "clients/csharp").glob("[RU]*/**/*.cs")):
        if path.name.endswith(".g.cs"):
            continue
        types = r"^    public [\w ]*?(?:class|struct|interface|enum) (\w+).*?^    \}"
        for found in re.finditer(types, path.read_text(), re.M | re.S):
            names = re.findall(r"^        public [^=\n]*?(\w+)(?:<\w+>)?(?:[(;]| [={]|$)", found[0], re.M)
            yield f"C# {found[1]}", [found[1], *names]


def interface():
    groups = {}
    for part in (of_c, of_the_program, of_the_schemas, of_python, of_typescript, of_csharp):
        for group, items in part():
            groups[group] = list(dict.fromkeys([*groups.get(group, []), *items]))
    return {group: items for group, items in groups.items() if items}
