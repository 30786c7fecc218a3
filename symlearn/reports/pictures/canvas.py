"""What all pictures share: figures, colours, files, and exact numbers placed on an axis."""

from __future__ import annotations

import io
import math
import textwrap
import warnings
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symlearn.kernel.errors import InputError
from symlearn.reports.counterexamples import value_text
from symlearn.reports.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, RED, PALE, GREY = "#0072b2", "#e69f00", "#d55e00", "#cfe6f5", "#666666"
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def require(*packages: str) -> None:
    """
    >>> require("math")
    """
    if missing := [name for name in packages if find_spec(name) is None]:
        raise InputError(
            f"this needs {' and '.join(missing)}: install symlearn's extra 'plot', "
            'with pip install ".[plot]" in its source folder'
        )


def new_figure(title: str, width: float, height: float) -> Figure:
    """One that pyplot does not know of, so that it needs no screen and is freed like any object.

    >>> new_figure("costs $1 or $2", 4, 3)._repr_png_()[:4]
    b'\\x89PNG'
    """
    require("matplotlib")
    from matplotlib.figure import Figure

    figure = Figure((width, height), layout="constrained")
    lines = (
        textwrap.fill(line, int(12 * width), max_lines=2, placeholder=" ...") for line in title.split("\n")
    )
    figure.suptitle("\n".join(lines), fontsize=10, parse_math=False)
    vars(figure)["_repr_png_"] = lambda: rendered(figure, "png")  # a notebook shows it without pyplot
    return figure


def legend(figure: Figure, *panels: Any) -> None:
    """One legend below the panels, with each label once."""
    found = {
        text: mark for axes in panels for mark, text in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if found:
        figure.legend(found.values(), found, loc="outside lower center", ncols=4, frameon=False, fontsize=9)


def rendered(figure: Figure, kind: str) -> bytes:
    """
    >>> b"<svg" in rendered(new_figure("", 1, 1), "svg")
    True
    """
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        figure.savefig(buffer, format=kind, dpi=130, metadata=_UNDATED[kind])
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    """In the format that the file's suffix names."""
    write_file(path, rendered(figure, path.suffix.lower()[1:]))


@dataclass(frozen=True)
class Scale:
    """An axis that shows (x - origin)/10^exponent, so that floats can tell its ends apart.

    >>> near = Scale.of(1 - Fraction(1, 10**400), Fraction(1))
    >>> near.label("x"), near.place(1 - Fraction(1, 10**400))
    ('(x - 1) / 1e-400', -1.0)
    """

    origin: Fraction
    exponent: int

    @classmethod
    def of(cls, low: Fraction, high: Fraction) -> Scale:
        width = high - low or Fraction(1)
        exponent = round(math.log10(width.numerator) - math.log10(width.denominator))
        origin = Fraction(0)
        if abs(low) > 10**4 * width:
            step = Fraction(10) ** (exponent + 1)
            origin = round(low / step) * step
        return cls(origin, exponent if abs(exponent) > 5 else 0)

    @property
    def unit(self) -> Fraction:
        return Fraction(10) ** self.exponent

    def place(self, x: Fraction | int) -> float:
        return float((x - self.origin) / self.unit)

    def label(self, name: str) -> str:
        shifted = f"{name} {'-+'[self.origin < 0]} {_grouped(abs(self.origin))}" if self.origin else name
        if not self.exponent:
            return shifted
        return f"({shifted}) / 1e{self.exponent}" if self.origin else f"{name} / 1e{self.exponent}"


def _grouped(x: Fraction) -> str:
    shown = value_text(x)
    return f"({shown})" if " " in shown else shown
