import pytest

from symlearn.kernel.errors import InputError
from symlearn.readers.tables.edges import read_graph
from symlearn.readers.tables.matrices import read_matrix
from symlearn.readers.tables.options import Reading

CLEAN = "p,q,r\n0,0,1\n1,0,1\n1,1,0\n"
BODY = CLEAN.partition("\n")[2]
PATH = {"1": ["2"], "2": ["1", "3"], "3": ["2"]}


@pytest.fixture
def parse_matrix(saved):
    return lambda source, **options: read_matrix(saved(source), Reading(**options))[0]


@pytest.fixture
def parse_edges(saved):
    return lambda source, **options: read_graph(saved(source), Reading(**options))[0]


@pytest.mark.parametrize(
    "source",
    [
        CLEAN,
        BODY,
        BODY.replace(",", ""),
        "My class\n" + BODY.replace(",", ""),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace("0", "FALSE").replace("1", "True"),
        CLEAN.replace(",", ";").replace("0", "0,0").replace("1", "1,0"),
        CLEAN.replace("0", "-1"),
        CLEAN.replace("0", "no").replace("1", "yes"),
        BODY.replace(",", " ").replace("0", "0.000e+00").replace("1", "1.000e+00"),
        "Results, 2024\n\n" + CLEAN + ",,\n",
        "0,1,2\n" + BODY,
        "1,2,3\n" + BODY,
        ",0,1,2\n0,0,0,1\n1,1,0,1\n2,1,1,0\n",
        "id,p,q,r\n0,0,0,1\n1,1,0,1\n2,1,1,0\n",
        "p,q,r,who\n0,0,1,a\n1,0,1,b\n1,1,0,c\n",
        "a 001\nb 101\nc 110\n",
        '"p" "q" "r"\n"1" 0 0 1\n"2" 1 0 1\n"3" 1 1 0\n',
        "name,p,q,r,note\nnone,0,0,1,\nb,1,0,1,again\nc,1,1,0,\n",
        CLEAN.replace("0", "n").replace("1", "y"),
    ],
)
def test_a_matrix_as_people_save_it(parse_matrix, source):
    assert parse_matrix(source).rows == ("001", "101", "110")


def test_narrow_matrices_are_not_taken_for_headers_or_decimals(parse_matrix):
    assert parse_matrix("0,1\n1,1\n").rows == ("01", "11")
    assert parse_matrix("a,b\n0,0\n1,0\n").rows == ("00", "10")
    assert parse_matrix("0\n1\n").rows == ("0", "1")
    assert parse_matrix(",0,1\n0,1,1\n1,0,1\n").rows == ("11", "01")


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("", "no row"),
        (CLEAN + "1,2,0\n", "line 5, column 'q': '2' is not 0 or 1"),
        (CLEAN + ",1,0\n", "line 5, column 'p': the value is missing"),
        (CLEAN + "1,0\n", "line 5"),
        (CLEAN + "1,-1,0\n", "both 0 and -1"),
        ("011\n01\n", "line 2 has 2 entries"),
        ("p,p\n0,1\n", "2 points are named 'p'"),
        ("p,q,r\n0,1,2\n1,1,0\n", "line 2, column 'r': '2'"),
        ("3 4\n4 5\n", "--graph"),
    ],
)
def test_a_faulty_matrix_names_the_cause(parse_matrix, source, problem):
    with pytest.raises(InputError, match=problem):
        parse_matrix(source)


@pytest.mark.parametrize(
    "source",
    [
        "1 2\n2 3\n",
        "1,2\r\n\r\n2,3",
        "# Nodes: 3\n% sym\n1\t2\n2\t3\n",
        "1 2 {}\n2 3 {'weight': 4, 'kind': 'a'}\n",
        "1;2;0,5\n2;3;7\n",
        "Roads of 2024\n\nSource,Target,Type\n1,2,Undirected\n2,3,Undirected\n",
        ",weight,from,to\n0,9,1,2\n1,9,2,3\n",
        ",u,v\n0,1,2\n1,2,3\n",
        "u v\n1 2\n2 3\n",
        "node1,node2\n1,2\n2,3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "0 1 0\n1 0 1\n0 1 0\n",
        "010\n101\n010\n",
        ",1,2,3\n2,1,0,1\n1,0,1,0\n3,0,1,0\n",
    ],
)
def test_an_edge_list_as_people_save_it(parse_edges, source):
    assert parse_edges(source) == PATH


def test_names_of_nodes(parse_edges):
    assert list(parse_edges("node1 node2\nnode2 node3\nnode4\n")) == ["node1", "node2", "node3", "node4"]
    assert list(parse_edges("New York,Rome\nRome,San José\nSan Jose\u0301,Rome")) == [
        "New York",
        "Rome",
        "San José",
    ]


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("source,target\n", "no edge"),
        ("1 2 3\n2 3\n", "line 2 has 2 cells"),
        ("0,1,0,1\n1,0,1,0\n", "line 1 has 4 cells"),
        ("0 1 0\n0 0 1\n0 1 0\n", "not symmetric at '1' and '2'"),
        ("0 2 3\n2 0 1\n3 1 0\n", "matrix of weights"),
        ("person,friend\nA,B\nB,C\n", "line 1.*--header or --no-header"),
        ("Friends\nAda,Bo\n", "title or a node"),
        ("source,target\nAda,Bo\n,Cy\n", "line 3"),
        ("p edge 2 1\ne 1 2\n", "DIMACS"),
        ("%%MatrixMarket matrix\n2 2 1\n1 2 1\n", "Matrix Market"),
    ],
)
def test_a_faulty_edge_list_names_the_cause(parse_edges, source, problem):
    with pytest.raises(InputError, match=problem):
        parse_edges(source)


def test_options_for_a_graph(parse_edges):
    assert list(parse_edges("person,friend\nA,B\nB,C\n", header=True)) == ["A", "B", "C"]
    assert len(parse_edges("person,friend\nA,B\nB,C\n", header=False)) == 5
    assert list(parse_edges("person,friend,years\nA,B,2\nB,C,3\n")) == ["A", "B", "C"]
    assert parse_edges("when,who,whom\nMay,1,2\nJune,2,3\n", columns=["who", "whom"]) == PATH
    assert parse_edges("9 1 2 7\n9 2 3 7\n", columns=["2-3"]) == PATH


def test_options_for_a_matrix(parse_matrix):
    found = parse_matrix(CLEAN + "1,?,1\n", columns=["q-r"], skip_missing=True)
    assert (found.points, found.rows) == (("q", "r"), ("01", "10"))
