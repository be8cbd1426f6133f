"""Tables as people and spreadsheets save them."""

import csv

import pytest
from conftest import TUNNEL


def probe_rows(lbm, table, code=0):
    (lbm.folder / "taps.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    done = lbm.run("--overwrite", settings=["probes.taps.points=taps.csv", "time.steps=0"], code=code)
    return (
        done.stderr
        if code
        else list(csv.DictReader((lbm.results / "probes/taps.csv").open(encoding="utf-8")))
    )


@pytest.mark.parametrize(
    "table",
    [
        "x;y;z;U;Ort\r\n0,8;0,25;0,125;1,500;Tür\r\n1;0,2;0,1;-2;b\r\n".encode("cp1252"),
        "sep=;\nLauf 3, Mai;;;;;\n;;;;;\nX;Y;Z;U;Ort;\n0.8;0.25;0.125;1.500;Tür;\n;;;;;\n1;0.2;0.1;-2;b;\n",
        "x\ty\tz\tU\tOrt\n0,8\t0,25\t0,125\t1,500\tTür\n\n1\t0,2\t0,1\t\u22122\tb".encode("utf-16"),
        '\ufeff"x","y","z","U","Ort"\n"0,8","0,25","0,125","1,500","Tür"\n1,"0,2","0,1",-2,b\n',
        "# has a, x, y, z\nOrt,x,y,z,z/H,U\nTür,0.8,0.25,0.125,9,1.500\n#\nb,1,0.2,0.1,9,-2\n",
        "# taps\n# x [mm], y (cm), z/m, U, Ort\n800, 25, 0.125, 1.500, Tür\n1000, 20, 0.1, -2, b\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(lbm, table):
    rows = [[row[name] for name in ("x", "y", "z", "U", "Ort")] for row in probe_rows(lbm, table)]
    assert rows == [["0.8", "0.25", "0.125", "1.500", "Tür"], ["1", "0.2", "0.1", "-2", "b"]]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("x,y,z\n0,8,0,2,0,1\n", "decimal commas need semicolons"),
        ('x,y,z\n"1,000",0.2,0.1\n', "'1,000' may have decimals or be a number of thousands"),
        ("x;y;z\n1.000;0,2;0,1\n", "'1.000' may have decimals"),
        ("x;y;z\n1.000,5;0,2;0,1\n", "'1.000,5' is not a finite number"),
        ("x [mm];y;z\n1.150;0;0\n900;0;0\n", "'1.150' may have decimals"),
        ("tap,x,y,z\n#1,1,0.2,0.1\nA,1,0.2,0.1\n", "'#1' may begin a comment or name a row"),
        ("x [kg],y,z\n1,0,0\n", "not the unit of a length"),
        ("0.8,0.2,0.1\n", "no line names the columns"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(lbm, table, cause):
    assert cause in probe_rows(lbm, table, code=2)


def test_text_stays_text_in_a_spreadsheet(lbm):
    rows = probe_rows(lbm, "x,y,z,=note\n1,0.2,0.1,=1+1\n1,0.2,0.1,@A1\n1,0.2,0.1,-3\n")
    assert [row["'=note"] for row in rows] == ["'=1+1", "'@A1", "-3"]
    settings = ["probes.-A1.point=[1, 0.2, 0.2]", "output.checkpoints.every=end"]
    lbm.run(settings=settings)
    lbm.run("--resume", settings=[*settings, "time.steps=30"])
    header = (lbm.results / "history.csv").read_text().splitlines()[0].split(",")
    assert [name for name in header if "A1.speed" in name] == ["'-A1.speed"]
    assert None not in lbm.table()["-A1.speed"]


def points_of(lbm, table):
    return [[float(row[axis]) for axis in "xyz"] for row in probe_rows(lbm, table)]


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("#N/A,0.2,0.1", "#N/A"),
        ("1,#DIV/0!,0.1", "#DIV/0!"),
        ("#WERT!,#WERT!,#WERT!", "#WERT!"),
        ("#NV,,", "#NV"),
        ("#REF!", "#REF!"),
        ("#Н/Д,0.2,0.1", "#Н/Д"),
        ("#ΤΙΜΗ!,0.2,#ΤΙΜΗ!", "#ΤΙΜΗ!"),
        ("####,0.2,0.1", "####"),
        ("Err:502,0.2,0.1", "Err:502"),
    ],
)
def test_an_error_value_is_refused_with_its_row(lbm, row, value):
    message = probe_rows(lbm, f"x,y,z\n1,0.2,0.1\n\n{row}\n", code=2)
    for part in (f"'{value}'", "in row 2", "in line 4", "spreadsheet's error value"):
        assert part in message
    assert "Give a CSV file" not in message


@pytest.mark.parametrize(
    "table",
    [
        "x,y,z\n#TODO\n#NOTE!,,\n# N/A, as yet\n#########\n#0.3,0.2,0.1\n#x,y,z\n1,0.2,0.1\n",
        "x,y,z,,\n1,0.2,0.1,checked,42\n,,,a note under it,\n",
        "x;y;z;;Notes\n1;0,2;0,1;;by Ann\n;;;;in May\n",
        ",x,,y,z\n0,1,,0.2,0.1\n",
        "x,y,z\n1,0.2,0.1,checked\n",
        "x,y,z,note\n1,0.2,0.1\n",
        'x,y,z,note\n1,0.2,0.1,"in two\nlines"\n',
        'note,x,y,z\n"in two\nlines",1,0.2,0.1\n',
        "x,y,z\nmm,[cm],(m)\n1000,20,0.1\n",
        "tap;x [mm];y (mm);z\n-;mm;-;\nA;1000;200;0,1\n",
        "# x, y, z\n# mm, mm, mm\n1000, 200, 100\n",
        "x,y,z,p\n,,,Pa\n1,0.2,0.1,3\n",
        "x\ty\tz\n\t\tµm\n1\t0.2\t100000".encode("cp1252"),
    ],
)
def test_comments_notes_and_units_leave_the_points_as_meant(lbm, table):
    assert points_of(lbm, table) == [[1, 0.2, 0.1]]


def test_a_copied_column_keeps_its_unit(lbm):
    assert probe_rows(lbm, "x,y,z,p\nm,m,m,kPa\n1,0.2,0.1,3\n")[0]["p [kPa]"] == "3"


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ("x [mm],y,z\nm,m,m\n1,0,0\n", "in mm by its heading, and in m by the row of units"),
        ("x,y,z\nm,kg,m\n1,0,0\n", "'kg', in column `y`, is not the unit of a length"),
        ("x,y,z\n1,0,0\nmm,mm,mm\n1,0,0\n", "'mm' is not a finite number"),
        ("tap,x,y,z\nA,,,\n", "a number is missing, in row 1 of column `x`, in line 2. Fill it in"),
        ("x,y,z\n1 m,0,0\n", "put its unit in the header"),
        ("x;y;z\n1;1;0,2;0,1\n", "Name each column of numbers"),
        ("x,y,z,,\n0,8,0,0,,\n", "decimal commas need semicolons"),
        ("x,y,z,note\n0,8,0,0,a\n", "decimal commas need semicolons"),
        ("x,y,z,p\n1,0.2,0.1,5\n1,0.2,5\n", "in line 3. Give it a field for each column"),
        ('x,y,z,note\n1,0,0,"\n1,0.1,0,"\n', "a quote does not close, in line 2"),
        ("tap,x,y,z\n#1,#N/A,0.2,0.1\n", "may begin a comment or name a row"),
    ],
)
def test_the_advice_fits_the_cause(lbm, table, advice):
    assert advice in probe_rows(lbm, table, code=2)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, "cp1252") for name in ("Tür", "fenêtre", "Café", "20°", "Größe", "cœur", "5 €", "Ærø", "niño")]
    + [(name, "utf-8") for name in ("é", "窓", "会议室", "Окно")]
    + [("会议室", "utf-16-le"), ("窓", "utf-16-be")],
)
def test_one_name_in_a_short_table_keeps_its_letters(lbm, name, encoding):
    assert probe_rows(lbm, f"x,y,z,n\n1,0.2,0.1,{name}".encode(encoding))[0]["n"] == name


@pytest.mark.parametrize(
    ("partial", "whole"),
    [
        ("u_rms,,\n0,1,0.2,checked,", "0.2,0.16,0.1"),
        ("w_rms\n0,1,0.1", "0.2,0.16,0.1"),
        ("u_rms,v_rms,w_rms\n0,1,0.2,,0.03", "0.2,0.16,0.03"),
    ],
)
def test_missing_components_of_the_gusts_follow_from_those_given(lbm, partial, whole):
    wind = "profile: {table: wind.csv}\n    turbulence: {length: 0.1}"
    case = TUNNEL.replace("velocity: [1, 0, 0]", wind) + "probes: {p: {point: [0.03, 0.2, 0.2]}}\n"

    def gusts(table):
        (lbm.folder / "wind.csv").write_text("z,U," + table)
        lbm.run("--overwrite", case=case)
        return [lbm.table()[f"p.velocity_{axis}"][-1] for axis in "xyz"]

    assert gusts(partial) == pytest.approx(gusts("u_rms,v_rms,w_rms\n0,1," + whole), abs=1e-6)


@pytest.mark.parametrize("table", ["x,y,z,,,\n0,5,0,3,0,2\n", "name,x,y,z\nA,-,-,-\nB,0.5,0.3,0.2\n"])
def test_a_row_is_taken_neither_for_spare_columns_nor_for_units(lbm, table):
    (lbm.folder / "taps.csv").write_text(table)
    assert "line 2" in lbm.run(settings=["probes.taps={points: taps.csv}"], code=2).stderr
