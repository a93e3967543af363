"""The words with which an author repeats a result, or changes it on purpose."""

import re

# The heading of a statement that is another one again. ⟪k⟫ stands for a reference.
ONLY_CITES = re.compile(r"\W*(\w+\.? ?)?⟪\d+⟫\W*")
RESTATED = re.compile(r"\W*\b(restat\w+|repeated|recalled|reminder|again)\b( of\b)?\W*", re.I)
ANNOUNCES_RESTATEMENT = re.compile(r"\b(restat|re-stat|recall|repeat|reproduc)\w*", re.I)
RECALLS = re.compile(r"\b(recall\w*|remember|as (before|above|defined)|we defined)\b", re.I)
DEFINES = re.compile(r"\b(defin\w+|let|set|put|write|denot\w+|where)\b", re.I)
# A sentence with these draws a new formula from the one that it cites.
DERIVES = re.compile(
    r"⟫\)?,? and\b|\b(and \S* ?\(?⟪|with|combin|appl|together|tak|sett|choos|plug|insert|sum"
    r"|multipl|divid|if|when|since|because|suppos|assum|case|becomes|reduces|simplif|rewrit|not)",
    re.I,
)
# A sentence with these repeats it word for word.
QUOTES = re.compile(r"\b(recall\w*|namely|says|states|reads)\b", re.I)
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
