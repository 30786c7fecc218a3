"""The commands of mathematics, by what they do."""

import re

from symlearn.kernel.functions.registry import CALLED


def _macros(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(standard: dict[str, str]) -> dict[str, str]:
    return {other: text for text, others in standard.items() for other in others.split()}


_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau "
    "upsilon phi chi psi omega"
)
LETTERS = _macros(
    f"{_GREEK} varepsilon vartheta varkappa varpi varrho varsigma varphi Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega varGamma varDelta varPhi varPsi ell hbar imath jmath"
)
SYNONYMS = _spellings(
    {
        "\\le": r"\leq \leqslant \leqq ≤ ⩽",
        "\\ge": r"\geq \geqslant \geqq ≥ ⩾",
        "\\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq \Coloneqq ≔",
        "=:": r"\eqqcolon \eqdef",
        ":": r"\colon \vcentcolon",
        "-": "− –",
        "*": r"\ast \star",
        "\\cdot": r"\cdotp · ⋅",
        "\\times": "×",
        "/": r"\slash \div",
        "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        "\\binom": r"\dbinom \tbinom",
        "\\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots …",
        "|": r"\vert",
        "\\|": r"\Vert \parallel ‖",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "\\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        "\\impliedby": r"\Leftarrow \Longleftarrow",
        "\\iff": r"\Leftrightarrow \Longleftrightarrow ⇔",
        "\\to": r"\rightarrow \longrightarrow →",
        "\\vee": r"\lor",
        "\\wedge": r"\land",
        "\\top": r"\intercal",
        "\\hat": r"\widehat",
        "\\tilde": r"\widetilde",
        "\\bar": r"\overline \widebar",
        "\\mathbf": r"\bm \boldsymbol \pmb \bold \vec \mathbfit",
        "\\mathbb": r"\mathbbm \mathds \Bbb \mathbbold",
        "\\mathcal": r"\mathscr",
        "\\mathrm": r"\mathsf \mathit \mathtt \mathnormal",
        "\\text": r"\textrm \textnormal \textup \textit \textsf \textsc \texttt \textbf \mbox \hbox \emph",
        "\\quad": r"\qquad \hfill",
        "\\in": "∈",
        "\\infty": "∞",
        "\\forall": "∀",
    }
) | {chr(ord("α") + k): f"\\{name}" for k, name in enumerate(_GREEK.split())}

COMPARISONS = {"<": "<", "\\le": "<=", "=": "==", "\\ne": "!=", "\\ge": ">=", ">": ">"}
UP_TO_CONSTANTS = _macros("lesssim gtrsim asymp")
DEFINING = frozenset((":=", "=:", "\\equiv", "\\gets", "\\leftarrow"))
RELATIONS = (
    frozenset(COMPARISONS)
    | UP_TO_CONSTANTS
    | DEFINING
    | _macros(
        "in notin ni sim simeq approx cong propto to mapsto ll gg prec succ preceq succeq preccurlyeq "
        "succcurlyeq subset subseteq subsetneq supset supseteq perp nleq ngeq not xrightarrow lessapprox "
        "gtrapprox uparrow downarrow rightsquigarrow models"
    )
)
ARROWS = _macros("implies impliedby iff")
# Operators on things other than numbers, or with two values.
OTHER_OPERATORS = _macros("pm mp cup cap setminus oplus ominus bmod mod pmod mid dots") | {":", ";", ",", "?"}
# These stand between factors, so a coefficient cannot be taken from before them.
OTHER_PRODUCTS = _macros("odot otimes circ bullet oslash")
OPERATORS = {"+", "-", "/", "*", "\\cdot", "\\times", "\\vee", "\\wedge"} | OTHER_OPERATORS

BRACKETS = {
    "(": ")", "[": "]", "\\{": "\\}", "\\lvert": "\\rvert", "\\lVert": "\\rVert", "\\langle": "\\rangle",
    "\\lfloor": "\\rfloor", "\\lceil": "\\rceil",
}  # fmt: skip
SIZES = _macros("big Big bigg Bigg bigm Bigm biggm Biggm middle delimsize")
LEFTS = _macros("left mleft bigl Bigl biggl Biggl")
RIGHTS = _macros("right mright bigr Bigr biggr Biggr")
IGNORED = {" ", "~", "\\ ", "\xa0"} | _macros(
    ", ; : ! > / par displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "qedhere qed thinspace medspace thickspace enspace negthinspace allowbreak displaybreak nobreak small "
    "footnotesize scriptsize normalsize large mathstrut strut noindent newline nonscript negmedspace "
    "negthickspace enskip nolinebreak linebreak"
)
DROPPED_WITH_ARGUMENT = _macros("label tag hspace vspace mspace phantom hphantom vphantom footnote")
SKIPS = _macros("kern mkern hskip mskip")  # each is followed by a length
NUMBERING = _macros("eqno leqno")  # all that follows is the display's number
TRANSPARENT = _macros(
    "mathop mathrel mathbin mathord mathopen mathclose mathinner boxed smash lefteqn mathclap mathrlap "
    "mathllap substack shoveleft shoveright symlearnmath cancel"
)
OLD_FONTS = {
    "\\bf": "\\mathbf",
    "\\cal": "\\mathcal",
    "\\rm": "\\mathrm",
    "\\sf": "\\mathrm",
    "\\it": "\\mathrm",
}
ACCENTS = _macros("hat tilde bar check dot ddot breve underline mathring")
FONTS = _macros("mathbf mathbb mathcal mathfrak mathrm")
ARITIES = {
    **dict.fromkeys((*ACCENTS, *FONTS, "\\operatorname", "\\sqrt", "\\symlearnunread", "\\pmod"), 1),
    **dict.fromkeys(("\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\xrightarrow"), 1),
    **dict.fromkeys(("\\frac", "\\binom"), 2),
}
_AS_A_WORD = re.compile(r"\\(?:operatorname\{)?([a-z]+)\}?\\left\(#\*\\right\)")
# Functions of one number, and their names in the claim language. A smooth one is read as it is printed.
FUNCTIONS = {
    **{
        printed[1]: name
        for name, own in CALLED.items()
        if own.derivative and (printed := _AS_A_WORD.fullmatch(own.latex))
    },
    **{"log": "log", "lg": "log2", "sign": "sign", "sgn": "sign"},
}
BIG_OPERATORS = _macros(
    "sum prod int max min sup inf argmax argmin lim limsup liminf bigcup bigcap iint oint"
)
# Authors type these without a backslash, and mean no product of letters.
TYPED_OPERATORS = frozenset((*FUNCTIONS, "max", "min", "sup", "inf", "arg", "argmin", "argmax", "Pr"))
_NAMES = (
    "Var Cov Reg Risk risk Err err loss Loss cost Cost gap Gap rank trace dist diam diag dim det vol poly "
    "polylog bias Bias size opt OPT ALG MSE VCdim Ldim sqrt"
)
TYPED_NAMES = frozenset(_NAMES.split())
STANDARD = LETTERS | BIG_OPERATORS | {f"\\{name}" for name in ("exp", "ln", "log", "Pr")}
