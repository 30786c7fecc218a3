import pytest

from symlearn.readers.latex.paper import read_paper


@pytest.fixture
def paper(tmp_path):
    def read(source, log_base="e"):
        (path := tmp_path / "paper.tex").write_text(source, "utf-8")
        return read_paper(path, log_base)

    return read


@pytest.fixture
def lemma(paper):
    def read(statement, proof=""):
        return paper(
            f"\\begin{{lemma}}\n{statement}\n\\end{{lemma}}\\begin{{proof}}\n{proof}\n\\end{{proof}}"
        )

    return read
