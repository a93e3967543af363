"""The words by which a sentence supposes, defines or asserts its formulas."""

import re
from enum import Enum, auto


class Mood(Enum):
    NEUTRAL = auto()
    INTRODUCE = auto()  # Its symbols start afresh.
    QUANTIFY = auto()  # Likewise, for one sentence.
    SUPPOSE = auto()
    IF = auto()  # It supposes, for one sentence.
    DEFINE = auto()
    SUBSTITUTE = auto()  # It gives a value, for one sentence.
    QUALIFY = auto()  # It says more of what came before.
    EXIST = auto()
    REASON = auto()  # It is asserted, and the rest of the sentence rests on it.
    ASSERT = auto()
    MENTION = auto()  # It is a goal, an event or an equation to solve.


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?![\w'-])", re.IGNORECASE)


_EVERY = "(?:all|any|every|each)"
IN_THAT_CASE = _words(r"in (?:this|that|which|the (?:former|latter|first|second)) case(?=,)")
# The first that matches counts.
CUES = [
    (Mood.NEUTRAL, _words(r"let us|let's|with respect to|as (?:in|follows|well|usual|before)")),
    (Mood.ASSERT, IN_THAT_CASE),
    (Mood.ASSERT, _words(r"with (?:high )?probab\w+(?: (?:of )?(?:at least|greater than))?")),
    (Mood.SUPPOSE, _words(r"(?:by |using |uses? )?(?:our|the) (?:assumption|hypothesis) that")),
    (Mood.DEFINE, _words(r"(?:is|are|be)? ?(?:defined (?:as|by|to be)|denoted by)|stands? for")),
    (Mood.EXIST, _words(r"there (?:is|are|exists?|must (?:be|exist))|for (?:some|at least one)")),
    (Mood.QUANTIFY, _words(rf"for {_EVERY}|for|given|over {_EVERY}")),
    (Mood.INTRODUCE, _words(r"let|throughout")),
    (Mood.SUPPOSE, _words(r"(?:suppose|assume|assuming|supposing)(?: that)?")),
    (Mood.IF, _words(r"if|when|whenever|provided(?: that)?|as long as|in (?:the )?case|case|once")),
    (Mood.IF, _words(r"on the event(?: that)?|conditioned on|under")),
    (Mood.SUBSTITUTE, _words(r"(?:sett|choos|tak|lett|putt|pick|substitut|select)ing|at")),
    (Mood.SUBSTITUTE, _words(r"plugg?(?:ing)?(?: in)?|substitute|inserting|the choice(?: of)?")),
    (Mood.DEFINE, _words(r"(?:defin|denot|writ)ing")),
    (
        Mood.QUALIFY,
        _words(r"such that|(?<!, )so that|s\.t\.|satisfying|satisfy|subject to|where|with|here"),
    ),
    (Mood.MENTION, _words(r"(?:want|wish|need|aim|hope|try|like|remains?|suffices?|enough)s? to")),
    (Mood.MENTION, _words(r"solve|to (?:show|prove|ensure|get|have|make)|requires?|needs?|want")),
    (Mood.MENTION, _words(r"(?:ensur|guarante)(?:e|es|ing)|until|check|test|whether")),
    (Mood.MENTION, _words(r"(?:the|an?) (?:event|equation|condition|constraint|system|problem)s?")),
    (Mood.MENTION, _words(r"(?:probability|chance) (?:that|of)|of the form|goal")),
    (Mood.REASON, _words(r"since|because|as|using|uses?|used|due to|recall(?:ing)?(?: that)?")),
    (Mood.REASON, _words(r"the fact that|noting(?: that)?|(?:follows )?from|by|applying")),
    (Mood.ASSERT, _words(r"then|hence|thus|therefore|so|consequently|whence|clearly|indeed|now")),
    (Mood.ASSERT, _words(r"have|get|obtain|find|see|conclude|deduce|arrive at|know|note|notice")),
    (Mood.ASSERT, _words(r"seen|checked|verified|shown")),
    (Mood.ASSERT, _words(r"gives?|giving|yields?|yielding|impl(?:y|ies|ying)|shows?|leads? to")),
    (Mood.ASSERT, _words(r"follows|becomes?|observe|means|equals|satisfies|that is|i\.e\.|holds?")),
]
# These are nouns too, so they count only where a clause starts.
COMMANDS = [
    (Mood.INTRODUCE, _words(r"fix|consider|pick|select")),
    (Mood.DEFINE, _words(r"(?:define|denote) (?:[a-z'-]+ ){1,6}(?:as|by|to be)(?=:? ⟦)")),
    (Mood.DEFINE, _words(r"define|denote(?: by)?|write|put|set|take|choose|call")),
]
BEFORE_COMMAND = _words("and|we|us|also|next|first|finally|further|just|simply|can|may|will|shall")
BEFORE_NEW_CLAUSE = _words("and|but|while|whereas")
LOOSE = _words("here|with|where")  # These qualify only what stands just before them.
SELECTING = _words(r"with|such that|satisfying|s\.t\.")
WANTED = _words("have|get|show|obtain")
STATIVE = _words("have|satisfies|holds?|know|equals|now")
REPHRASING = _words(r"that is|i\.e\.")
THEN = re.compile(r"\bthen\b", re.IGNORECASE)


def _anywhere(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


# Of the sentence that leads to a list.
SUPPOSES_LIST = re.compile(
    r"\b(?:suppose|assume)(?: that)?(?: the following(?: \w+s)?(?: hold)?)?[ :.]*$", re.IGNORECASE
)
_ALTERNATIVES = "equivalent|one of|either|cases"
ALTERNATIVES = _anywhere(_ALTERNATIVES)
LISTS_CONDITIONS = _anywhere(
    rf"{_ALTERNATIVES}|if|whenever|such that|satisf\w+|suppose|assum\w+|conditions"
)
# With one of these, no formula of the sentence is surely supposed, or surely asserted.
_DENYING = (
    r"not|no|nor|never|cannot|\w+n't|fails?|violat\w+|impossible|would|could|might|wrong|false"
)
DENYING = _anywhere(rf"{_DENYING}|whether|solv\w+|equation|constraints?|system")
UNSETTLING = _anywhere(
    r"or|either|otherwise|unless|iff|only if|equivalent to|are equivalent|whether|except"
    rf"|{_DENYING}"
)
APPROXIMATE = _anywhere(
    r"sufficiently|(?:large|small|big|close) enough|for (?:all )?(?:large|small|big)|eventually"
    r"|approximat\w+|roughly|numerically|about(?= [⟦\d])|up to|asymptotic\w*|heuristic\w*"
    r"|informal\w*|(?:first|second|leading)[- ]order|ignor\w+|neglect\w*|in the limit|modulo|mod"
    r"|round(?:ed|ing)|in (?:distribution|law|expectation)|on average|formally"
    r"|abus\w+|by convention|ideally"
)
# These take back what the sentence before them said, too.
RETRACTING = _anywhere(
    r"wrong|false|incorrect|mistake\w*|fallac\w+|tempt\w+|erroneous\w*|not (?:true|hold|valid)"
    r"|disprove|naive\w*|counter-?example|fails|nonsense|flaw\w*"
)
CONTRADICTING = _anywhere(r"contradict\w+|absurd\w*|contrary|contrapositi\w+")
# After these, the formula may hold only in some cases, or only for a value that was meant.
RESTRICTING = _anywhere(r"with (?:high )?probab\w+|w\.h\.p|satisfies|event|case|wlog|w\.l\.o\.g")
# A value that is given after these holds only on some event.
CONDITIONING = _anywhere(r"(?:on|under) th\w+ (?:\w+ )?event|condition(?:ed|al|ally|ing) on")
GIVEN = re.compile(r"\bgiven(?: that)? ⟦(\d+)⟧", re.IGNORECASE)
LEVEL = re.compile(
    r"\b(?:with probability|w\.p\.)(?: of)?"
    r"(?: at least| (?:greater|larger|more|no less) than| exceeding)? ⟦(\d+)⟧",
    re.IGNORECASE,
)
UNIVERSAL = _anywhere(rf"{_EVERY}|simultaneous\w*|uniform\w*")
# The equations after these give values to the letters of another result.
APPLYING = re.compile(r"\b(?:appl(?:y|ying|ied)|invok\w+)\b.*\bwith (?=⟦)", re.IGNORECASE)
EXEMPLIFYING = _anywhere(r"for (?:example|instance)|(?:as|is) an example|e\.g")
NAMING = _words(r"denot(?:e|ed|ing)")
DEFINITE = re.compile(r"\b(?:the|this|our)(?: [\w-]+){0,2} $", re.IGNORECASE)
PRONOUN = _anywhere("they|their|them|both are|the latter|the former")
STANDING = _anywhere(
    r"throughout|from now on|henceforth|in what follows|in the sequel|always"
    r"|in (?:this|the (?:rest|remainder) of (?:this|the)) (?:section|paper|chapter|note|appendix)s?"
)
# A sentence that starts so leaves what was supposed before it.
TURNING = _words(
    r"(?:more |in )general(?:ly)?|(?:now|next),? (?:suppose|assume|consider|if)|otherwise|case"
    r"|(?:suppose|assume|consider) (?:now|instead|next)|on the other hand|similarly|instead"
    r"|for (?:the )?(?:general|second|other|remaining|lower|upper)"
    r"|(?:we now|now we) (?:drop|remove)"
)
REVERSING = _anywhere(
    r"conversely|converse|other direction|(?:drop|remove|without) th\w+ assump\w+"
)
CONTINUING = _words(
    r"where|here|with|in which|(?:in )?(?:step )?\([a-z]+\)|(?:this|we) (?:uses|used|have used)"
    r"|(?:in |for )?the (?:first|second|third|last|final|above) (?:\w*equality|step|line)"
)
# The step is said to be no more than another one, rewritten.
DERIVING = _anywhere(
    r"rearrang\w+|substitut\w+|plug\w*|choos\w+|tak(?:e|ing)|set(?:ting)?|summing|combin\w+"
    r"|solving|dividing|multiplying|equivalently|in other words|rewrit\w+|simplif\w+|putting"
    r"|hence|therefore|thus|consequently|implies|implying|so|gives|yields|letting|above"
)
# These say nothing about a symbol, and name no theorem that needs more than signs.
HARMLESS = frozenset(
    re.findall(
        r"\S+",
        """
    a an the we us our it its this that these those which and also again both of in into on to is
    are be been has following above below last first second finally next further moreover
    furthermore still even just simply directly immediately easily easy simple direct elementary
    standard basic well known one can may will shall all any every each two sides side left right
    hand left-hand right-hand term terms expression exponent sum sums square squares bracket
    brackets product inequality inequalities equality identity bound algebra calculation
    computation expand expanding expansion rearrange rearranging simplify simplifying summing over
    telescoping telescopes multiplying dividing adding subtracting squaring completing collecting
    combining together solving cauchy schwarz cauchy--schwarz cauchy-schwarz triangle jensen's
    markov's chebyshev's am-gm am--gm young's union linearity expectation particular words other
    equivalently eq equation logarithm logarithms concave exponential root subadditivity result
    almost surely claim lemma theorem proof step steps line b c d i ii iii
    """,
    )
)
