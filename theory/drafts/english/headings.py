"""The titles of statements and the names of environments, and what each introduces."""

import re

RESULTS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "observation")
STANDING = ("definition", "assumption", "notation", "convention", "condition", "setting")
QUESTIONS = ("exercise", "problem", "question", "conjecture", "quiz")
PROOFS = ("proof", "solution")

# How the name of an environment, or a printed title, begins.
_TITLES = {
    "theorem": "theorem|theo|thm|satz|th[eé]or",
    "lemma": "lem",
    "proposition": "prop(?!ert)|prp",
    "corollary": "cor(?!r)|korollar",
    "claim": "cla?i?m",
    "fact": "fact|property|result",
    "observation": "obs",
    "definition": "def|dfn|déf",
    "assumption": "ass[umn]|ass$|asm|hypothesis|postulate",
    "notation": "notation",
    "convention": "convention",
    "condition": "cond",
    "setting": "setting|setup",
    "example": "exam?pl|exmp|exa?$|eg$|ex?pl$",
    "remark": "rem|rmk|note$|comment",
    "exercise": "exer|exc|exo$|homework|hw$",
    "problem": "prob(?!ab)|dproblem|sproblem",
    "question": "ques",
    "conjecture": "conj",
    "quiz": "quiz",
    "proof": "proof|pf$|prf|ieeeproof|subproof|beweis|preuve|d[eé]monstration",
    "solution": "sol|answer",
}
_TITLE = re.compile(
    "(?:my|n|named|sub)??(?:" + "|".join(f"(?P<{t}>{start})" for t, start in _TITLES.items()) + ")"
)
# As in a bold "Lemma 2 (Young)." at the start of a paragraph.
TYPED_HEADING = re.compile(
    rf"({'|'.join([*RESULTS, *STANDING[:2], *QUESTIONS, *PROOFS, 'example', 'remark'])})"
    r"( of [^.:]{0,60}| sketch|( [A-Z]?[\d.]*\d)?( \([^()]*\))?) ?([.:]|$)",
    re.IGNORECASE,
)
# After an abbreviation, one of these shows that its full stop also ends the sentence.
OPENING = re.compile(r"(By|Then|Let|We|The|This|Hence|Thus|For|If|Suppose|Assume|Define|Since) $")
ABBREVIATION = re.compile(
    r"\b(i\.e|e\.g|cf|eqs?|eqn|ineq|thm|lem|prop|def|fig|sec|ch|al|resp|vs|viz|approx|no|pp?|st"
    r"|s\.t|w\.r\.t|wrt|w\.p|w\.h\.p|w\.l\.o\.g|[lr]\.h\.s|r\.v|i\.i\.d|p\.s\.d|[pc]\.[dm]\.f)$",
    re.IGNORECASE,
)


def title_of(name: str) -> str:
    """Such as "lemma", for the name `lem` or the heading "Main Lemma"; or else nothing."""
    for word in reversed(name.lower().split()):
        if found := _TITLE.match(word):
            return found.lastgroup or ""
    return ""
