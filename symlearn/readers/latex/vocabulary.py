"""The English that introduces, describes and qualifies the variables of a lemma."""

import re
from enum import Enum, auto


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Mode(Enum):
    """What a clause does with its formulas."""

    NARRATE = auto()
    LET = auto()  # introduces or defines
    SUPPOSE = auto()  # assumes, from here on
    CHOOSE = auto()  # likewise, as in "taking x = 1"
    IF = auto()  # assumes, for one case
    FOR = auto()  # ranges over
    WHERE = auto()  # says more of what came before
    EXISTS = auto()
    SINCE = auto()  # gives a reason
    CONCLUDE = auto()
    REMARK = auto()  # as "with equality if x = 1" does


ASSUMING = (Mode.LET, Mode.SUPPOSE, Mode.CHOOSE, Mode.IF, Mode.FOR, Mode.WHERE, Mode.EXISTS)
_CUES = {
    Mode.LET: "let|fix|define|defining|denote|denoting|set|put|given|consider|abbreviate|write|writing",
    Mode.SUPPOSE: "suppose|supposing|assume|assuming|under|in the setting of|throughout|henceforth|wlog|"
    "without loss of generality",
    Mode.CHOOSE: "(?:take|taking)(?! values)|choose|choosing|pick|picking|select|setting|letting|putting|"
    "plugging|substituting",
    Mode.IF: "if|when|whenever|provided|as long as|so long as|as soon as|once|case|in the regime|on "
    "the event",
    Mode.FOR: "for|any|every|each|all",
    Mode.WHERE: "where|with|such that|st|satisfying|subject to|here|defined by|defined as|given by",
    Mode.EXISTS: "there (?:exists?|is|are)|for some|for an? (?:suitable|absolute|universal|numerical)",
    Mode.SINCE: "since|because|as(?! usual)|by|using|uses?|used|applying|apply|applied|recall|recalling|note|"
    "noting|observe|notice|due to|thanks to|follows from|from|in view of",
    Mode.CONCLUDE: "then|hence|thus|therefore|so|consequently|moreover|furthermore|which|whence|it follows|"
    "it is (?:true|the case)|(?:gets?|obtains?|conclude|deduce) that|"
    "gives?|yields?|impl(?:y|ies)|shows?|proves?|leads?|becomes|holds?|reads|(?:we|one) (?:[a-z]+ )?"
    "(?:have|has|gets?|obtains?|finds?|sees?|conclude|deduce|claim|arrive|know|can|may|bound|compute)",
}
_FIRST = (Mode.EXISTS, Mode.WHERE, Mode.IF)  # "for some", "given by" and "as long as" start like other cues
CUE = re.compile(
    "|".join(rf"(?P<{x.name}>(?:{_CUES[x]})(?![\w-]))" for x in dict.fromkeys((*_FIRST, *_CUES)))
)
CONNECTIVES = _words(
    "and or for if where with when whenever then so otherwise by since because as provided such thus hence "
    "using from given unless st subject almost always"
)
LINKING = _words("and that satisfy satisfies satisfying with by as be is ie namely obey obeys")

COUNTING_LETTERS = frozenset("dijklmnKMNT")
COUNTED = (
    "samples|points|examples|rounds|steps|iterations|arms|experts|trials|actions|states|episodes|classes|"
    "queries|features|agents|players|epochs|phases|layers|coordinates|observations|items"
)
NAMED_LAWS = _words("bernoulli binomial poisson gaussian normal normally")
CITING = _words(
    "the same of in as and that setting notation assumption assumptions condition conditions hypothesis "
    "hypotheses lemma theorem proposition corollary hold holds #"
)

# With one of these, a hypothesis says less than its formulas and adjectives do.
WEAKENING = _words(
    """not or unless except either neither no if possibly perhaps maybe typically usually example instance eg
    locally pairwise conditionally approximately nearly"""
)
AGGREGATES = _words("sum mean average product difference")  # as in "with positive sum"
# Words that add nothing to what the formulas of a hypothesis say.
NEUTRAL = _words(
    """a an the be is are being it its we us our one that this these those and also both further now then
    first second third last next finally additionally addition moreover in on of to at as by s all any every
    each arbitrary fixed given some two three four following follows hold holds true satisfy satisfies obey
    obeys have has get denote denotes denoted write define called ie namely dots usual simultaneously
    inequality inequalities bound bounds identity relation recursion recurrence estimate term terms side
    lemma theorem proposition corollary paper section throughout rest what sequel always will shall
    shorthand brevity simplicity convenience notation short value values parameter parameters variable
    variables quantity quantities pair sequence sequences function functions point points index indices
    step size sizes stepsize stepsizes step-size step-sizes learning rate rates horizon time round rounds
    iteration iterations confidence level accuracy tolerance target precision discount factor radius margin
    sample samples dimension temperature regularization regularisation exponent threshold weight weights
    coefficient coefficients choice failure gap gaps budget smoothness noise privacy batch momentum scale
    length width depth bandwidth loss losses reward rewards error slack inverse again too directly
    immediately"""
)


def _phrases(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(alternatives)})(?![\w-])")


# Beside one of these, a display may hold only in circumstances that no formula states.
HEDGE = _phrases(
    r"sufficiently|large|small|suitabl[ey]|appropriate(ly)?|eventually|asymptotic\w*|approximat\w+|roughly",
    r"up to|limit|unless|except|only (if|when|for|in|on|with|holds?)",
    r"contradiction|contrary|false|fails?|not|cannot|would|might|hope|whether",
    r"conjectur\w+|disprove|wrong\w*|incorrect\w*|erroneous\w*|mistaken\w*|tempting|naive\w*|footnote|iff",
    r"(needs?|wants?|wish|suffices?|like|enough)(?! to (show|prove|check|verify|establish|bound))",
    r"requires?|requiring|requirement|demand|to ensure|to guarantee|constraints?|say|called|must",
    r"induction hypothesis|inductive (hypothesis|assumption)|(first|second|former|latter|this) case",
    r"(sufficient|necessary) condition|goal|impossible|near|neighbou?rhood|to the (left|right) of",
    r"^ ?(on(?! the (other|one) hand)|over|inside|outside|in (this|that|the) (range|region|interval))",
)
# Beside one of these, an equation may be one to solve.
SOLVING = _phrases(
    r"solv(e|es|ing)|solutions?|(?<!square )roots?|to zero|equations?|equating|equality|attained|balanc\w+",
    r"optimi[sz]\w+|optimal\w*|minim(i[sz]\w+|um)|maxim(i[sz]\w+|um)|fixed point|stationary",
    r"first-order condition|differentiating|equal to (one|\d+)|(terms|sides) equal",
)
# These refer to a value, which the lemma or its proof should then have given.
CHOOSING = _phrases(r"(this|that|our|these|such a) (choices?|values?)|the best|tun(e|ed|ing)")
# A known inequality is often quoted without its range, in letters that the lemma uses too.
QUOTING = _phrases(r"recall|(elementary|standard|well-known|numeric\w*|basic|simple) (inequality|fact)")
# One of these narrows the rest of a proof.
NARROWING = _phrases(
    r"loss of generality|wlog|symmetry|rescal\w+|by scaling|homogeneity|normali[sz]\w+|contradiction|"
    r"contrary",
    r"sufficiently|(large|small) enough|(is|are|holds) (trivial|vacuous)\w*|nothing to prove|restrict\w*",
    r"reorder\w*|relabel\w*|sorted|sorting",
    r"(enough|suffices) to (treat|consider)|^ ?say|if necessary|are equivalent|(one|two) of the following",
)
# A variable that is called "a step size" is free. With one of these words, its name says more than its
# bounds.
RESTRICTING = _phrases(
    r"even|odd|prime|composite|(ir)?rational|dyadic|perfect|square|cube|powers?|multiples?|divis\w+|factors?",
    r"small\w*|large\w*|big\w*|tiny|sufficient\w*|suitabl\w+|appropriate\w*|certain|particular|"
    r"specific|chosen",
    r"optim\w+|minim\w+|maxim\w+|least|most|many|almost|unique|distinct|feasible|valid|admissible|"
    r"upper|lower",
    r"roots?|solutions?|zeros?|eigenvalues?|critical|stationary|normali[sz]ed|unit|good|bad|near|close|\w+ly",
)
CHANCE = _phrases("probability|wp|whp|event|conditioned|conditioning|conditional(ly)?")
REFERRING = _phrases("assumptions?|conditions?|hypothes[ie]s|setting|above|before|previous|same|case|#")
QUALIFYING = _phrases("for|if|when|with|not|or|where|whenever|unless")
STANDING = _phrases(
    "throughout|henceforth|from now on|in what follows|in the sequel|always assume|standing|(rest|"
    "remainder) of"
)
SWEEPING = _phrases("(all|every) (parameter|quantit|variable|number)[a-z]*|sufficiently|enough")
EITHER_CASE = _phrases("(either|both|any|all|each) (of the )?cases?")
CASE_ENDS = _phrases(
    "^(otherwise|else|on the other hand|similarly|finally|conversely)|in general|combining|"
    "altogether|together"
)
OTHERWISE = _phrases("otherwise|else|(other|second|remaining|latter) case")
DISMISSING = _phrases(
    r"trivial\w*|clear|obvious\w*|immediate\w*|nothing to|done|claim holds|is true|easy|base case"
)
EXPLAINING = _phrases(
    r"^((this|which) (holds|is valid|is true|follows|requires|needs|assumes)|here|where)",
    r"^((in )?the (\w+ ){1,3}(inequality|equality|step|line|bound))",
)
VERBS = _words("is are implies means can becomes reads has gives yields simplifies reduces amounts defines")
REMARKING = _words("equality tight sharp attained achieved while whereas but unlike")
LOG_BASES = {
    "e": _phrases(
        "logarithms? (are|is) (always |taken to be |the )*natural|(denotes?|is|for|means?) the "
        "natural log\\w*",
        r"logarithms? (are|is) (taken |to |in |with |the )*base \$e\$|(use|using) natural logarithms",
    ),
    "2": _phrases(r"logarithms? (are|is) (always |taken |to |in |with |the )*(base[- ](\$2\$|2|two)|binary)"),
}
SPECIAL_FUNCTIONS = {  # by letter: the function, and the words that say so
    "Gamma": ("gamma", _phrases("gamma function")),
    "Phi": (
        "Phi",
        _phrases("(normal|gaussian) (cdf|(cumulative )?distribution function)|cdf of (the|a) standard"),
    ),
}
ABSOLUTE = _phrases("(absolute|universal|numerical) (positive )?constants?")
LOGARITHMIC = _phrases(r"(poly-?)?logarithmic (factor|term)s?|polylog\w*")

THEOREMS = _words("theorem thm lemma lem proposition prop corollary cor claim fact observation obs sublemma")
REMARKS = _words("remark rem rmk example exercise problem conjecture question note")
ASSUMPTIONS = _words("assumption assum asm ass condition hypothesis")
DEFINITIONS = _words("definition defn def dfn notation algorithm algorithmic protocol")
PROOFS = _words("proof pf proofof solution sketch")
SETTING = re.compile(r"setting|set-?up|preliminar|notation|problem|model|assumption")
