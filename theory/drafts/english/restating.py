"""The words with which an author repeats a result, or changes it on purpose."""

import re

# The heading of a statement that is another one again. ⟪k⟫ stands for a reference.
RESTATES = re.compile(
    r"\W*((a )?(restat\w+|repeat\w*|recall\w*|reminder|copy)( of| from)?\W*)?"
    r"(\w+\.? ?)?⟪\d+⟫\W*((restated|repeated|recalled|again|from above)\W*)?",
    re.I,
)
ANNOUNCES_RESTATEMENT = re.compile(r"\b(restat|re-stat|recall|repeat|reproduc)\w*", re.I)
RECALLS = re.compile(r"\b(recall\w*|remember|as (before|above|defined)|again|we defined)\b", re.I)
DEFINES = re.compile(r"\b(defin\w+|let|set|put|write|denot\w+|where)\b", re.I)
# What stands before a reference, and between it and a formula, when the formula quotes it.
QUOTES = re.compile(
    r"\b(by|from|in|using|recall\w*( from)?|according to) ((the )?(eq|ineq|bound|lem|th|prop|cor)"
    r"[\w.]* ?)?\(?⟪(?P<reference>\d+)⟫\)?,? ((we (have|know|showed|saw)|it holds),? )?(that )?"
    r":? ?⟦(?P<math>\d+)⟧",
    re.I,
)
# After these, a formula is meant to differ from the earlier one.
VARIES = re.compile(
    r"\b(replac|rescal|substitut|redefin|renam|adjust|absorb|instead|in place of|arbitrar|improv"
    r"|sharpe|refin|stronger|weaker|compar|unlike|contrast|similar|analog|variant|modif"
    r"|up to (a )?const|informal|worse|better)",
    re.I,
)
SUPPOSES_OTHERWISE = re.compile(
    r"\b(contradict|contrary|contraposi|absurd|otherwise|suppose|assume|convers|revers)", re.I
)
