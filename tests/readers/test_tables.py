from fractions import Fraction

import pytest

from symlearn.kernel.errors import InputError
from symlearn.readers.tables import read_points, read_sample

CLEAN = "x,y,label\n0,-2,1\n0.3,1500.25,1\n0.1,7,0\n"
BODY = CLEAN.partition("\n")[2]
POINTS = [(0, -2), (Fraction(3, 10), Fraction(6001, 4)), (Fraction(1, 10), 7)]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "data.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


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
    table, sample = read_sample(saved(SPECIES), columns=["petal_width_cm", "E"], **options)
    assert (table.names, table.lines, sample.labels.tolist()) == (("petal_width_cm", "e_"), lines, labels)
    assert ("left out" in table.note) == (len(lines) < 4)


def test_points_without_labels(saved):
    assert read_points(saved("1\n2\n")).names == ("x1",)
    assert list(read_points(saved(CLEAN), ["y", "x"]).points) == [p[::-1] for p in POINTS]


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
        (CLEAN.replace("y", "x"), "'x' appears twice"),
        (CLEAN + "1e999999999,2,1\n", "line 5.*limit"),
        (CLEAN + "1/0,2,1\n", "line 5.*divides by zero"),
        ("1\n0\n", "besides it"),
        (CLEAN.encode("utf-16"), "UTF-8"),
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
        ({"positive": ["cat"]}, "line 2, column 'name'.*--columns"),
    ],
)
def test_mistaken_options(saved, options, message):
    with pytest.raises(InputError, match=message):
        read_sample(saved(SPECIES), **options)
