"""What the pages name is there, and their examples are sound. With KERF_UPDATE_DOCS, their lists are written anew."""

import functools
import json
import os
import re
import subprocess

import capacity
import headers
import pytest
from jsonschema import Draft7Validator
from pages import DOCS, PAGES, anchors, blocks, code_words, links
from program import ROOT, commands, kerf, routes, schema

MADE_FOLDERS = re.compile(r"\.git|build(-.*)?|node_modules|dist|bin|obj|__pycache__|vectors|releases")


@functools.cache
def words_of_the_source():
    words = set()
    for folder, folders, files in os.walk(ROOT):
        folders[:] = [name for name in folders if not MADE_FOLDERS.fullmatch(name)]
        for name in files:
            if not name.endswith((".md", ".kerf")):
                with open(os.path.join(folder, name), errors="ignore") as file:
                    words.update(re.findall(r"KERF_\w+|kerf_\w+|--[a-z-]+", file.read()))
    return words


def test_links_lead_to_files_and_headings():
    headings = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in headings[path])
    ]
    assert not broken, "\n".join(broken)


def test_the_index_leads_to_every_page():
    index = DOCS / "README.md"
    assert not set(DOCS.glob("*.md")) - {index} - {path for path, _ in links(index)}


def test_the_page_of_limits_leads_to_those_of_every_other():
    sections = {(page, anchor) for page in PAGES for anchor in anchors(page) if anchor == "limits"}
    assert (
        not sections - {(ROOT / "README.md", "limits"), (DOCS / "limits.md", "limits")} - {*links(DOCS / "limits.md")}
    )


def test_paths_in_the_source_are_there():
    pattern = r"(physics|protocol|server|clients|tests|scripts|cmake|deploy|examples|\.ci)/[a-z0-9_./-]*"
    named = {word for page in PAGES for word in code_words(page) if re.fullmatch(pattern, word)}
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]


def test_variables_functions_and_flags_are_in_the_source():
    """A page that runs other programs may name their flags too."""
    known = words_of_the_source().union(*commands().values(), routes()["GET /metrics"])
    unknown = set()
    for page in PAGES:
        text = "\n".join(code_words(page) + blocks(page, "sh", "c", "cmake", "yaml", "js", "python"))
        names = set(re.findall(r"\b(?:KERF|kerf)_(?!fuzz_)\w*[^\W_]\b", text))
        if not re.search(r"^(docker|podman|kubectl) ", text, re.M):
            names |= {word.split()[0] for word in code_words(page) if re.match(r"--[a-z-]+( |$)", word)}
        unknown |= {f"{page.name}: {name}" for name in names - known}
    assert not unknown, "\n".join(unknown)


def test_command_lines_have_only_the_flags_of_their_command():
    lines = [line for page in PAGES for line in code_words(page) + blocks(page, "sh", "")]
    calls = re.findall(r"(?:^|[ /(])kerf ([a-z]+)((?: [^\s|;&#)]+)*)", "\n".join(lines).replace("\\\n", ""), re.M)
    used = {(name, flag) for name, rest in calls if name in commands() for flag in re.findall(r" (--[a-z-]+)", rest)}
    assert ("replay", "--verify") in used
    assert not [(name, flag) for name, flag in used if flag not in [*commands()[name], "--help"]]


def test_every_command_flag_and_variable_is_on_a_page():
    text = "\n".join(word for page in PAGES for word in code_words(page))
    names = {f"kerf {name}" for name in commands()}.union(*commands().values())
    assert not [name for name in names if not re.search(rf"{name}(?![\w-])", text)]


def values_in(text):
    decoder = json.JSONDecoder()
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        yield value
        text = text[end:]


def faults_of(value):
    """None if it is a scene, a body, a joint or a message."""
    scene = schema("scene")
    parts = [{"$ref": f"#/definitions/{name}", "definitions": scene["definitions"]} for name in ("BodyDef", "JointDef")]
    faults = []
    for kind in (schema("client"), scene, schema("server"), *parts):
        fault = next(Draft7Validator(kind).iter_errors(value), None)
        if not fault:
            return None
        faults.append(fault.message[:100])
    return faults


def test_json_examples_are_scenes_their_parts_or_messages():
    values = [value for page in PAGES for block in blocks(page, "json") for value in values_in(block)]
    types = [each["const"] for kind in ("client", "server") for each in schema(kind)["properties"]["type"]["anyOf"]]
    dialogues = "".join(block for page in PAGES for block in blocks(page, ""))
    lines = re.findall(rf'^{{"type":"(?:{"|".join(types)})"[^…\n]*$', dialogues, re.M)
    assert values
    assert lines
    bad = [f"{value}: {faults}" for value in [*values, *map(json.loads, lines)] if (faults := faults_of(value))]
    assert not bad, "\n".join(bad)


def test_the_scenes_among_them_run_with_nothing_refused(tmp_path):
    values = [value for page in PAGES for block in blocks(page, "json") for value in values_in(block)]
    scenes = [value for value in values if value.keys() & {"bodies", "materials", "weapons"}]
    assert scenes
    for scene in scenes:
        (tmp_path / "scene.json").write_text(json.dumps(scene))
        ticks = 1 + max(command.get("tick", 0) for command in scene.get("script") or [{}])
        assert '"type":"error"' not in kerf("run", tmp_path / "scene.json", "--ticks", ticks, "--threads", 1)


def test_whole_c_programs_compile():
    programs = [block for page in PAGES for block in blocks(page, "c") if "int main(" in block]
    folders = [f"-I{ROOT / folder}/include" for folder in headers.FOLDERS]
    assert programs
    for program in programs:
        command = ["cc", "-std=c17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *folders, "-xc", "-"]
        subprocess.run(command, input=program, text=True, check=True)


def link_to(header):
    return f"[`kerf/{header.name}`](../{header.relative_to(ROOT)})"


def list_functions():
    for header in headers.HEADERS:
        yield f"**{link_to(header)}**: {headers.purpose(header)}\n"
        rows = [(title, names) for title, names in headers.sections(header) if names]
        for title, names in rows:
            yield f"- {title.split(':')[0] + ': ' if title else ''}{', '.join(f'`{name}`' for name in names)}"
        yield from [""] * bool(rows)


def list_limits():
    yield "| Header | Name | Value | Remark |\n|---|---|---|---|"
    for header in headers.HEADERS:
        for i, (name, value, remark) in enumerate(headers.limits(header)):
            value = re.sub(r"\(\(size_t\)(\d+) << 20\)", r"\1 MiB", value).removesuffix(".0")
            yield f"| {'' if i else link_to(header)} | `{name}` | {value} | {remark} |"
    yield ""


GENERATED = {"c-api.md": list_functions, "limits.md": list_limits, "operations.md": capacity.table}


@pytest.mark.parametrize("name", GENERATED)
def test_generated_lists_are_current(name):
    page, make = DOCS / name, GENERATED[name]
    before, opening, rest = re.split(r"(<!-- generated: (?:headers|capacity) -->\n)", page.read_text())
    current = "\n".join([before + opening, *make(), rest[rest.index("<!-- end -->") :]])
    if os.environ.get("KERF_UPDATE_DOCS"):
        page.write_text(current)
    assert page.read_text() == current, "run this test with KERF_UPDATE_DOCS=1"


def test_the_list_of_functions_misses_none():
    called = {name for each in headers.HEADERS for name in re.findall(r"(kerf_\w+)\(", headers.bare(each.read_text()))}
    types = "".join(line for each in headers.HEADERS for line in headers.declarations(each)["types"])
    assert not [name for name in called - {*code_words(DOCS / "c-api.md")} if f"{name}(" not in types]
