import re
from fractions import Fraction

import pytest

from symlearn.kernel.errors import InputError
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.points import read_points, read_sample

CLEAN = "x,y,label\n0,-2,1\n0.3,1500.25,1\n0.1,7,0\n"
BODY = CLEAN.partition("\n")[2]
POINTS = [(0, -2), (Fraction(3, 10), Fraction(6001, 4)), (Fraction(1, 10), 7)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        BODY,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", " | ", "   ", ", ", ",\t")),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"x","y","label"\n"0","-2","1"\n"0,3","1500,25","1"\n"0,1","7","0"\n',
        CLEAN.replace("\n", ",,\n\n") + ",,,\n",
        "Run 7 of 2024\n\n" + CLEAN,
        "Results,,\n,,\n" + CLEAN,
        "Results\n" + BODY,
        '# a "comment\n' + CLEAN + "# 1,2,3\n",
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("0.3", "3/10").replace("0.1", "1E-1").replace("-2", "−2."),
        ",x,y,label\n0,0,-2,1\n1,0.3,1500.25,1\n2,0.1,7,0\n",
        "0,1,label\n" + BODY,
        "Label,x,y\n1,0,-2\n1,0.3,1500.25\n0,0.1,7\n",
        CLEAN.replace(",1\n", ",+1\n").replace(",0\n", ",-1.0\n"),
        CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",false\n"),
        "0,1,label\n" + BODY.replace(",1\n", ",yes\n").replace(",0\n", ",No\n"),
        "id,x,y,label\n17,0,-2,1\n5,0.3,1500.25,1\n9,0.1,7,0\n",
        "No.,x,y,PatientID,label\n1,0,-2,8,1\n2,0.3,1500.25,8,1\n3,0.1,7,9,0\n",
        "x,y,side,Remarks\n0,-2,1,first try\n0.3,1500.25,1,\n0.1,7,0,42\n",
        "day,x,y,label\n01/02/2024,0,-2,1\n2024-02-03,0.3,1500.25,1\n4.2.24,0.1,7,0\n",
        "tag,x,y,label\n#1,0,-2,1\nb,0.3,1500.25,1\n# a comment\n#2,0.1,7,0\n",
        "tag;x;y;label\n#1;0;-2;1\n#2;0.3;1500.25;1\n#3;0.1;7;0\n",
        ",0,1,2\n2,0,-2,1\n0,0.3,1500.25,1\n1,0.1,7,0\n",
        "0,1,2\n0.0,-2.0,1\n0.3,1500.25,1\n0.1,7.0,0\n",
        "y,a,b\n1,0,-2\n1,0.3,1500.25\n0,0.1,7\n",
        "0 -2\t1\n0.3 1500.25\t1\n0.1 7\t0\n",
        "0\t\t-2\t1\n0.3\t1500.25\t1\n0.1\t7\t\t0\n",
        '"x" "y" "label"\n"9" 0 -2 1\n"4" 0.3 1500.25 1\n"c" 0.1 7 0\n',
        "x y label\n1 0 -2 TRUE\n2 0.3 1500.25 TRUE\n3 0.1 7 FALSE\n",
        BODY.replace(",1\n", ",'1'\n").replace(",0\n", ",b'-1'\n"),
        CLEAN.replace(",1\n", ",+\n").replace(",0\n", ",-\n"),
        CLEAN.replace("y", "x"),
        CLEAN.replace("0.1,", "x,y,label\n0.1,"),
        "who,x,y,label\na,0,-2,1\nb,0.3,1500.25,1\nc,0.1,7,0\nTotal,0.4,1505.25,\n",
        "+1 2:-2 # first\n+1 qid:3 1:0.3 2:1500.25\n-1 1:.1 2:7\n",
        "1 1:-2\n1 0:0.3 1:1500.25\n0 0:0.1 1:7\n",
        "% c\n@RELATION r\n@attribute 'a b' real\n@attribute y\treal\n@attribute c {yes, no}\n@DATA\n"
        "{1 -2}\n0.3, 1500.25, 'yes'\n% c\n0.1,7,no\n",
    ],
)
def test_as_people_save_it(saved, text):
    table, sample = read_sample(saved(text))
    assert list(table.points) == POINTS and sample.labels.tolist() == [True, True, False]


@pytest.mark.parametrize(
    "text", ["x,y\n,5\n1,2\n3,4\n", "x,y\n,0.5\n1.25,1\n0,1\n", "x,y,z\n,0.5,1\n1,0,0\n2,3,1\n"]
)
def test_a_missing_value_does_not_make_decimal_marks_of_the_commas(saved, text):
    with pytest.raises(InputError, match="line 2, column 'x': the value is missing"):
        read_points(saved(text))


def test_the_spelling_of_a_number_does_not_reach_the_search(saved):
    found = [read_points(saved(f"x;y\n{x};2\n")).points for x in ("1.25", "1.2500", "1,25", "5/4", "125e-2")]
    assert {(*points.numerators[0], *points.denominators) for points in found} == {(5, 8, 4)}


def test_a_decimal_comma_is_not_a_separator(saved):
    table, _ = read_sample(saved("x;side\n0,5;yes\n1,5;no\n"))
    assert list(table.points) == [(Fraction(1, 2),), (Fraction(3, 2),)]


SPECIES = "name,petal width (cm),e,kind\nA,1,2,Cat\n\nB,3,4,dog\nC,5,6,cat \nD,7,8,eel\n"


@pytest.mark.parametrize(
    ("options", "lines", "labels"),
    [
        ({"positive": ["cat"]}, (2, 4, 5, 6), [1, 0, 1, 0]),
        ({"negative": ["DOG", "eel"]}, (2, 4, 5, 6), [1, 0, 1, 0]),
        ({"positive": ["eel"], "negative": ["dog"]}, (4, 6), [0, 1]),
        ({"positive": ["B"], "label": "1"}, (2, 4, 5, 6), [0, 1, 0, 0]),
        ({"positive": ["B"]}, (2, 4, 5, 6), [0, 1, 0, 0]),
    ],
)
def test_named_labels_and_columns(saved, options, lines, labels):
    table, sample = read_sample(saved(SPECIES), Reading(columns=["petal_width_cm", "E"], **options))
    assert (table.names, table.lines, sample.labels.tolist()) == (("petal_width_cm", "e_"), lines, labels)
    assert table.summary.skipped_rows["other_label"] == 4 - len(lines)


def test_points_without_labels(saved):
    assert read_points(saved("1\n2\n")).names == ("x1",)
    assert list(read_points(saved(CLEAN), Reading(columns=["y", "x"])).points) == [p[::-1] for p in POINTS]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of numbers"),
        ("x,y,label\n", "no row of numbers"),
        (CLEAN + "1,1\n", "line 5 has 2 cell"),
        (CLEAN + "1,5,2,1\n", "line 5 has 4 cell.*decimal comma"),
        (CLEAN + "1,NA,1\n", "line 5, column 'y': the value is missing"),
        (CLEAN + "1,2,\n", "line 5: the label is missing"),
        (CLEAN + "#DIV/0!,2,1\n", "line 5, column 'x'"),  # not a comment
        (CLEAN + "####,2,1\n", "line 5, column 'x'"),
        ("1,inf,1\n" + BODY, "line 1, column 'x2'"),  # not a header
        ("about 4,2,1\n" + BODY, "line 1, column 'x1'"),
        ("5,1\n" + BODY, "line 1 has 2 cell"),
        (CLEAN + '"1,500",2,1\n', "line 5: the comma .* is ambiguous"),
        ("x;label\n1,500;1\n2;0\n", "line 2: the comma .* is ambiguous"),
        (CLEAN + "1,2,-1\n", "both 0 and -1"),
        (CLEAN + "1,2,2\n", "line 5: '2' is not 1/0.*--positive"),
        ("label,a,b\n1,0,1\n0,1,1\n", "'label' or 'b'; say which with --label"),
        (CLEAN.replace("0.3", "0.3kg").replace("0.1", "0.1kg"), "line 3, column 'x'.*--columns"),
        ("x,y,label\n$5,1,1\n$7,1,0\n", "line 2, column 'x'"),  # not a remark
        ("x,y,label\nlow,1,1\nlow,1,0\n3,1,0\n", "line 2, column 'x'"),
        ("x,y,label\nyes,1,1\nyse,1,0\nno,1,0\n", "line 3, column 'x'"),
        ('x,label,note\n1,1,"a\n2,0,b\n3,0,c"\n4,0,d\n', "line 2: .*quote left open"),
        ("x,label\n1,5,1\n2,5,0\n", "line 1 has 2 cell"),  # decimal commas, not R's names of rows
        ("0,1,2\n5,7,1\n3,4,0\n", "line 1.*--header or --no-header"),
        (CLEAN + "1,2,None\n", "line 5: the label is missing"),
        ("+1 1:2 1:3\n", "line 1: '1:3'"),
        ("+1 999999999:1\n", "5,000 columns"),
        ("+1 4999:1\n" * 20_000, "50,000,000 cells"),
        ("@attribute a real\n@attribute b real\n@data\n{7 1}\n", "line 4: '7 1'"),
        ("@attribute a real\n@attribute b real\n@data\n1,1\n?,0\n", "line 5, column 'a'.*--skip-missing"),
        (b"\xd0\xcf\x11\xe0\0", "Excel 97.*CSV"),
        (b"\x93NUMPY\x01", "cannot be read as a NumPy array"),
        (b"PAR1 PAR1", "cannot be read as a Parquet file"),
        (CLEAN + "1e999999999,2,1\n", "line 5.*limit"),
        (CLEAN + "1/0,2,1\n", "line 5.*divides by zero"),
        ("1\n0\n", "besides it"),
        (CLEAN.encode("utf-16"), "UTF-8.*--encoding"),
        (CLEAN.replace("x", "é").encode("cp1252"), "line 1 is not UTF-8"),
        (",".join("1" * 6000), "5,000 columns"),
    ],
    ids=lambda x: repr(x)[-30:],
)
def test_refused_with_the_place_and_the_cause(saved, text, message):
    with pytest.raises(InputError, match=f"data.csv: .*{message}"):
        read_sample(saved(text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": ["cta"]}, "did you mean"),
        ({"positive": ["cat"], "negative": ["Cat"]}, "both positive and negative"),
        ({"positive": ["cat"], "label": "knd"}, "did you mean 'kind'"),
        ({"positive": ["cat"], "columns": ["1-2"]}, "line 2, column 'name'.*--columns"),
        ({"positive": ["cat"], "columns": ["2-3", "e"]}, "'e' twice"),
        ({"positive": ["cat"], "columns": ["2-9"]}, "no column is named '2-9'"),
        ({"encoding": "rot13"}, "not the name of a text encoding"),
        ({"sheet": "A"}, "not one"),
    ],
)
def test_mistaken_options(saved, options, message):
    with pytest.raises(InputError, match=message):
        read_sample(saved(SPECIES), Reading(**options))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.replace("x", "é").encode("cp1252"), {"encoding": "cp1252"}),
        ("7," + BODY.replace("\n", "\n8,") + "?,1,1\n", {"columns": ["2-3"], "skip_missing": True}),
        (CLEAN + "5,5,\n", {"columns": ["x..y"], "skip_missing": True}),
        ("x;y;label\n0;-2;1\n0,3;1.500,25;1\n0,1;7;0\n", {"decimal_comma": True}),
        (CLEAN.replace("1500.25", '"1,500.25"'), {"decimal_comma": False}),
        ("10,20,30\n" + BODY, {"header": True}),
        ("# x y side\n" + BODY.replace(",", " "), {"label": "side"}),
    ],
)
def test_an_option_settles_what_the_file_cannot(saved, text, options):
    table, sample = read_sample(saved(text), Reading(**options))
    assert list(table.points) == POINTS and sample.labels.tolist() == [True, True, False]


def test_the_stated_decimal_mark_is_enforced(saved):
    assert list(read_points(saved("0,5\n1,500\n"), Reading(decimal_comma=True)).points) == [(0.5,), (1.5,)]
    with pytest.raises(InputError, match=r"line 2, column 'x1': '1\.5' is not a number with"):
        read_points(saved("0,5\n1.5\n"), Reading(decimal_comma=True))


def test_a_first_row_that_counts_can_be_a_point(saved):
    assert len(read_points(saved("0,1,2\n5,7,1\n"), Reading(header=False)).points) == 2


@pytest.mark.parametrize("header", ["", "party,a,b\n", "party,y,vote\n"])
@pytest.mark.parametrize(("yes", "no"), [("y", "n"), ("Yes", "NO"), ("TRUE", "false")])
def test_features_that_are_yes_or_no(saved, header, yes, no):
    text = f"{header}left,{yes},{no}\nright,{no},{no}\nright,?,{yes}\nleft,{no},{yes}\n"
    table, sample = read_sample(saved(text), Reading(positive=["left"], skip_missing=True))
    assert (list(table.points), sample.labels.tolist()) == ([(1, 0), (0, 0), (0, 1)], [True, False, True])


def test_a_class_may_be_named_none(saved):
    _, sample = read_sample(saved("x,pain\n0,none\n1,mild\n"), Reading(positive=["mild"]))
    assert sample.labels.tolist() == [False, True]


def test_labels_are_no_coordinates_of_points(saved):
    table = read_points(saved(CLEAN))
    assert (list(table.points), table.summary.skipped_columns) == (POINTS, [("label", "labels")])
    assert read_points(saved(CLEAN), Reading(columns=["2-"])).names == ("y", "label")


@pytest.mark.parametrize(
    ("read", "text", "warning"),
    [
        (read_sample, "1,0,0,1\n2,1,1,1\n3,0,1,0\n", "'x1' numbers the rows.*--columns"),
        (read_sample, "842302,0.5,1\n842517,1.5,1\n84300903,2,0\n", "'x1' may hold identifiers"),
        (read_sample, "survived,age,male\n1,5,1\n1,9,0\n0,40,1\n", "'male', but the first, 'survived'"),
        (read_sample, "sex,x,label\nm,5,1\nf,9,0\nm,4,1\nf,2,0\n", "categories in 'sex'"),
        (read_sample, CLEAN + "#5,6,1\n", "1 line.*look like rows.*line 5"),
        (read_sample, "# x,y,label\n" + BODY, "line 1 .*--header"),
        (read_points, BODY, "'x3' looks like labels"),
        (read_points, "0,1\n5,7\n", "read as a point"),
        (read_points, "0,1\n5.0,7.5\n", "read as the header"),
    ],
)
def test_a_doubtful_reading_gets_one_warning(saved, read, text, warning):
    found = read(saved(text))
    [given] = (found[0] if read is read_sample else found).summary.warnings
    assert re.search(warning, given)


def test_the_summary_accounts_for_every_row_and_column(saved):
    text = "Trial 1\n\nid,dose (mg),note,kind\n# c\n1,5,a,cat\n2,?,b,dog\n3,7,c,dog\n4,8,d,eel\n"
    summary = read_sample(saved(text), Reading(positive=["cat"], negative=["dog"], skip_missing=True))[
        0
    ].summary
    assert summary.json() == {
        "format": "text",
        "header": True,
        "rows": 2,
        "columns": ["dose (mg)"],
        "labels": {"column": "kind", "positive": ["cat"], "negative": ["dog"]},
        "rows_left_out": {"title": 1, "comment": 1, "missing_value": 1, "other_label": 1},
        "columns_left_out": [{"column": "id", "reason": "identifiers"}, {"column": "note", "reason": "text"}],
    }
    assert "dose_mg is 'dose (mg)'" in summary.line() and not summary.warnings


@pytest.mark.parametrize("separator", ",;\t")
def test_algebraic_cells_are_left_to_the_caller_or_refused(saved, separator):
    path = saved("x^2,y\n1/2,-√3/2\n7,cos(2*pi/5)\n".replace(",", separator))
    table = read_points(path, algebraic=True)
    assert (list(table.points), table.irrational) == (
        [(0.5, 0), (7, 0)],
        {(0, 1): "-√3/2", (1, 1): "cos(2*pi/5)"},
    )
    with pytest.raises(InputError, match="line 2, column 'y'"):
        read_points(path)
