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


ASSUMING = (Mode.LET, Mode.SUPPOSE, Mode.CHOOSE, Mode.IF, Mode.FOR, Mode.WHERE, Mode.EXISTS)
_CUES = {
    Mode.LET: "let|fix|define|defining|denote|denoting|set|put|given|consider|abbreviate|write|writing",
    Mode.SUPPOSE: "suppose|supposing|assume|assuming|under|in the setting of|throughout|henceforth",
    Mode.CHOOSE: "take|taking|choose|choosing|pick|picking|select|setting|letting|putting|plugging|"
    "substituting",
    Mode.IF: "if|when|whenever|provided|as long as|so long as|as soon as|once|case|in the regime|on "
    "the event",
    Mode.FOR: "for|any|every|each|all",
    Mode.WHERE: "where|with|such that|st|satisfying|subject to|here|defined by|defined as|given by",
    Mode.EXISTS: "there exists?|there is|there are|for some|for an? (?:suitable|absolute|universal|"
    "numerical)",
    Mode.SINCE: "since|because|as|by|using|uses?|used|applying|apply|applied|recall|recalling|note|noting|"
    "observe|notice|due to|thanks to|follows from|from|in view of",
    Mode.CONCLUDE: "then|hence|thus|therefore|so|consequently|moreover|furthermore|which|whence|it follows|"
    "(?:we|one) (?:\\w+ )?(?:ha(?:ve|s)|gets?|obtains?|finds?|sees?|conclude|deduce|claim|arrive|"
    "know|can|may|bound|compute)|"
    "gives?|yields?|impl(?:y|ies)|shows?|proves?|leads?|becomes|holds?|reads",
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

# Words that add nothing to what the formulas of a hypothesis say.
NEUTRAL = _words(
    """a an the be is are being it its we us our one that this these those and also both further now
    first second third next finally additionally addition in on of to at s all any every each arbitrary
    fixed given some two three four following follows inequality inequalities bound bounds identity
    relation recursion recurrence estimate satisfy satisfies obey obeys have has holds hold true denote
    denotes denoted by as called value values parameter parameters variable variables quantity
    quantities pair sequence sequences function functions point points step size sizes stepsize
    stepsizes step-size step-sizes learning rate rates horizon time round rounds iteration iterations
    index indices confidence level accuracy tolerance target precision discount factor radius margin
    sample samples dimension temperature regularization regularisation exponent threshold weights weight
    coefficients coefficient choice failure gap gaps budget shorthand brevity simplicity convenience
    notation short ie namely paper section throughout rest what sequel always will shall write define
    set simultaneously dots lemma theorem proposition corollary term terms side last moreover then
    get"""
)
# Wherever one of these stands, a display may hold only in circumstances that no formula states.
_HEDGES = (
    r"sufficiently|enough|large|small|suitabl[ey]|appropriate(ly)?|eventually|asymptotic\w*|approximat\w+|"
    r"roughly|up to|limit|unless|except|only|contradiction|contrary|false|fails?|not|cannot|would|might|hope|"
    r"conjectur\w+|disprove|whether|wrong|incorrect|erroneous\w*|mistaken\w*|tempting|naive\w*|footnote|"
    r"(needs?|wants?|wish|suffices?|remains|like)(?! to (show|prove|check|verify|establish|bound))|"
    r"requires?|requiring|demand|ensures?|guarantee|solv(e|es|ing)|solutions?|roots?|to zero|equation|"
    r"optimi[sz]\w+|optimal|minimi[sz]\w+|maximi[sz]\w+|attained|balanc\w+|equating|equality|iff|"
    r"constraints?|say|called"
)
HEDGE = re.compile(rf"\b({_HEDGES})\b")
# And one of these narrows the rest of a proof.
NARROWING = re.compile(
    r"\b(loss of generality|wlog|symmetry|(re)?scal(e|ing)|homogeneity|normali[sz]\w+|contradiction|contrary|"
    r"sufficiently|enough|trivial\w*|nothing to prove|restrict\w*|reorder\w*|relabel\w*|sort(ed|ing)?)\b"
)
CHANCE = re.compile(r"\b(probability|wp|whp|event|conditioned|conditioning|conditional(ly)?)\b")
REFERRING = re.compile(
    r"\b(assumptions?|conditions?|hypothes[ie]s|setting|above|before|previous|same|case)\b|#"
)
STANDING = re.compile(
    r"\b(throughout|henceforth|from now on|in what follows|in the sequel|always assume|standing|rest "
    r"of|remainder of)\b"
)
CASES_END = re.compile(
    r"\b((either|both|any|all|each) (of the )?cases?|in general|combining|altogether|together)\b"
)
CASE_CHANGES = re.compile(r"^(otherwise|else|on the other hand|similarly|finally|conversely)\b")
EXPLAINING = re.compile(
    r"^(here|where|(in )?the (\w+ ){1,3}(inequality|equality|step|line|bound)|this (holds|is valid))\b"
)

THEOREMS = _words("theorem thm lemma lem proposition prop corollary cor claim fact observation obs sublemma")
REMARKS = _words("remark rem rmk example exercise problem conjecture question note")
ASSUMPTIONS = _words("assumption assum asm ass condition hypothesis")
DEFINITIONS = _words("definition defn def dfn notation algorithm algorithmic protocol")
PROOFS = _words("proof pf proofof solution sketch")
SETTING = re.compile(r"setting|set-?up|preliminar|notation|problem|model|assumption")
