"""Cases and models as people save them, their mistakes, and the schema and the docs beside the parser."""

import gzip
import json
import os
import re
import shutil
import subprocess

import jsonschema
import pytest
import yaml
from conftest import PROGRAM, ROOT, TUNNEL


def test_all_mistakes_are_listed_by_line(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 5 s}
geometry:
  desk: {file: absent.stl}
  ball: {sphere: {center: [0, 0], radius: -1}}
boundaries:
  wind: {type: inlet, at: xmin, velocty: [1, 0, 0]}
  hot: {type: wall, at: ball, temperature: 30 degC}
probes: {p: {point: [0.5, 0.5, 0.5]}}
probes: {}
output: {snapshots: {every: nnoe, format: hdf}}
"""
    lines = lbm.run(case=case, settings=["solver.device=tpu", "nonsense"], code=2).stderr.splitlines()
    expected = [
        ("case.yaml:1: ", "`time` is missing"),
        ("case.yaml:1: domain.cell_size", "must be a length"),
        ("case.yaml:3: geometry.desk.file", "No such file"),
        ("case.yaml:4: geometry.ball.sphere.center", "three values"),
        ("case.yaml:4: geometry.ball.sphere.radius", "above zero"),
        ("case.yaml:6: boundaries.wind.velocty", "`velocity`"),
        ("case.yaml:6: boundaries.wind.at", "`x_min`"),
        ("case.yaml:7: boundaries.hot.temperature", "`heat: {}`"),
        ("case.yaml:9: probes", "already stands"),
        ("case.yaml:10: output.snapshots.every", "`none`"),
        ("case.yaml:10: output.snapshots.format", "`hdf5`"),
        ("--set nonsense", "KEY.PATH=VALUE"),
        ("--set solver.device=tpu", "`gpu`"),
    ]
    assert lines[0] == f"Error: The case has {len(expected)} mistakes."
    for line, (place, remedy) in zip(lines[1:], expected, strict=True):
        assert line.startswith(place) and remedy in line


@pytest.fixture(scope="module")
def schema():
    return json.loads(subprocess.check_output([PROGRAM, "schema"]))


def reference_case():
    return re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "cases.md").read_text(), re.S)[1]


def test_schema_takes_all_shipped_cases_and_the_reference(lbm, schema):
    jsonschema.Draft7Validator.check_schema(schema)
    lbm.run()
    files = [*ROOT.glob("configs/**/*.yaml"), *ROOT.glob("templates/*.yaml"), lbm.results / "case.yaml"]
    for text in [reference_case(), *(file.read_text() for file in files)]:
        jsonschema.validate(yaml.safe_load(text), schema)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("velocity:", "velocty:"),
        ("at: x_max", "at: x_max, velocity: [1, 0, 0]"),
        ("radius: 0.1", "radius: -0.1"),
        ("steps: 20", "steps: 20, end: 1"),
        ("[1, 0, 0]", "[1, 0]"),
        ("type: inlet", "type: inelt"),
    ],
)
def test_schema_refuses_what_the_parser_does(lbm, schema, right, wrong):
    case = TUNNEL.replace(right, wrong)
    lbm.run(case=case, code=2)
    assert not jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(case))


def parts_of(schema):
    if isinstance(schema, dict):
        yield schema
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else []:
        yield from parts_of(part)


def test_reference_names_every_key_word_and_unit(schema):
    parts = list(parts_of(schema))
    names = {key for part in parts for key in part.get("properties", [])}
    names |= {word for part in parts for word in part.get("enum", []) if isinstance(word, str)}
    assert len(names) > 120
    assert names - set(re.findall(r"\w+", reference_case())) == set()
    listed = (re.search(r"is an? [a-z ]+ \((.*)\)[,.]", str(part.get("description"))) for part in parts)
    units = {unit for found in listed if found for unit in found[1].split(", ")}
    assert len(units) > 70
    table = (ROOT / "docs" / "cases.md").read_text().split("## Values")[1].split("## Keys")[0]
    assert {unit for unit in units if not re.search(rf" {re.escape(unit)}[ ,;.]", table)} == set()


SAVED = TUNNEL + "probes: {Büro: {point: [0.8, 0.2, 0.2]}}\nheat: {reference_temperature: 20 °C}\n"


@pytest.mark.parametrize(
    "content",
    [
        SAVED.replace("\n", "\r\n").encode("utf-8-sig"),
        SAVED.replace("\n", "\r").encode(),
        SAVED.encode("utf-16"),
        SAVED.encode("utf-16-be"),
        SAVED.encode("cp1252"),
        SAVED.replace("5 cm", "5\u00a0cm").replace("e-3", "e\u22123").encode(),
        SAVED.replace("exit: {type", "exit: {<<: {at: y_max, pressure: 0}, type")
        .replace("wind:\n", "wind:\n    <<: {flow_rate: 1}\n    flow_rate: null\n")
        .replace("min: [0, 0, 0]", "min: [&zero 0, *zero, *zero]")
        .encode(),
    ],
)
def test_a_case_reads_the_same_however_it_was_saved(lbm, content):
    expected = lbm.reference(case=SAVED)
    (lbm.folder / "mein Büro.YAML").write_bytes(content)
    lbm.call([PROGRAM, "run", "mein Büro.YAML"], env={**os.environ, "LC_ALL": "de_DE.ISO-8859-1"})
    assert (lbm.folder / "results/mein Büro/history.csv").read_bytes() == (
        expected / "history.csv"
    ).read_bytes()


def test_a_decimal_comma_between_braces_is_named(lbm):
    assert (
        "Decimals take a point" in lbm.run(case=TUNNEL.replace("radius: 0.1", "radius: 1,5"), code=2).stderr
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_named_solids_are_listed_and_found_in_any_encoding(lbm, encoding):
    lines = []
    for name, x in (("Tür", 0.41), ("Wand", 0.81)):
        corners = [f"vertex {x} {y} {z}" for y, z in ((0.1, 0.1), (0.4, 0.1), (0.1, 0.3))]
        lines += [f"solid {name}", "facet normal 1 0 0", "outer loop", *corners]
        lines += ["endloop", "endfacet", "endsolid"]
    (lbm.folder / "walls.stl").write_bytes("\r\n".join(lines).encode(encoding))

    def run(code, *solids):
        walls = [f"boundaries.on_{solid}={{type: wall, at: ball/{solid}}}" for solid in solids]
        return lbm.run(settings=["geometry.ball={file: walls.stl}", *walls], code=code)

    assert "Named solids: Tür, Wand" in run(0, "Tür").stdout
    assert run(2, "Tor", "Dach").stderr.count("Use one of: Tür, Wand.") == 2


def test_paths_from_windows_work_or_say_why_not(lbm):
    (lbm.folder / "Modèles 3D").mkdir()
    shutil.copy(ROOT / "configs/models/ball.stl", lbm.folder / "Modèles 3D/Ball.STL")

    def run(path, code):
        part = f"geometry.ball={{file: {path}, scale: 0.002, translate: [0.4, 0.25, 0.2]}}"
        return lbm.run(settings=[part], code=code).stderr

    run("Modèles 3D/Ball.STL", 0)
    assert "did you mean Ball.STL?" in run("Modèles 3D/ball.stl", 2)
    assert "with `/`" in run("Modèles 3D\\Ball.STL", 2)


PROSE = "# The air in the room is at rest in the morning, and the heating is on for all of the test.\n" * 100


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("comment", ["", PROSE], ids=["short", "long"])
def test_a_single_sign_is_read_whatever_surrounds_it(lbm, encoding, comment):
    case = comment + TUNNEL + "heat: {reference_temperature: 23 °C}"
    (lbm.folder / "saved.yaml").write_bytes(case.encode(encoding))
    lbm.call([PROGRAM, "run", "saved.yaml", "--set", "time.steps=0"])
    assert "23 °C" in (lbm.folder / "results/saved/case.yaml").read_text(encoding="utf-8")


def run_model(lbm, name, content, code=0):
    (lbm.folder / name).write_bytes(content)
    part = f"geometry.ball={{file: {name}, scale: 0.15, translate: [0.4, 0.1, 0.1]}}"
    done = lbm.run("--overwrite", settings=[part, "time.steps=2"], code=code)
    return done.stderr if code else lbm.table()


@pytest.mark.parametrize("name", ["text.stl", "binary.stl", "prism.obj", "little.ply"])
def test_a_gzipped_model_reads_like_the_plain_one(lbm, name):
    plain = (ROOT / "tests/fuzz/seeds" / name).read_bytes()
    in_two_members = gzip.compress(plain[:90]) + gzip.compress(plain[90:])
    assert run_model(lbm, name + ".GZ", in_two_members) == run_model(lbm, name, plain)


def test_a_damaged_or_inflated_gzip_is_refused(lbm):
    packed = gzip.compress((ROOT / "tests/fuzz/seeds/prism.obj").read_bytes())
    for content, cause in [
        (packed[:-20], "gzip data is cut short"),
        (packed[:-2], "gzip data is cut short"),
        (packed[:-8] + bytes(4) + packed[-4:], "gzip data is damaged"),
        (gzip.compress(bytes(10_000_000)) * 1000, "over 200 times its size"),
    ]:
        assert cause in run_model(lbm, "part.obj.gz", content, code=2)


def test_large_cases_are_read_to_their_last_line(lbm):
    numbers = range(10_000)
    case = TUNNEL[: TUNNEL.index("geometry")] + "time: {steps: 1}\ngeometry:\n"
    case += "".join(f"  p{n}: {{box: {{min: [0,0,0], max: [1,1,1]}}}}\n" for n in numbers) + "boundaries:\n"
    case += "".join(f"  p{n}: {{type: wall, at: p{n}}}\n" for n in numbers)
    message = lbm.run(case=case + "  last: {type: wall, at: p9998}\n", code=2).stderr
    assert "case.yaml:20006: boundaries.last.at: p9998 already belongs to boundary `p9998`" in message
    unknown = "".join(f"key{n}: 1\n" for n in range(50_000))
    lines = lbm.run(case=TUNNEL + unknown, code=2).stderr.splitlines()
    assert lines[0] == "Error: The case has at least 100 mistakes." and len(lines) == 101
