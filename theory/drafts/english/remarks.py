"""The words that stand inside a display: conditions, reasons and other remarks."""

import re

_OPTIMISING = r"m(in|ax)imi[sz]e"
_CONSTRAINING = rf"or|either|else|otherwise|subj(ect)?|s\. ?t|such|{_OPTIMISING}"

# How text begins that is a remark, and not the name of a quantity.
KEYWORD = re.compile(
    r"[\s,;.]*([(\[]|(for|if|iff|when\w*|where|with|and|so|thus|hence|then|since|by|as|using"
    rf"|from|because|provided|given|assuming|i\.e|a\.s|w\.p|w\.h\.p|{_CONSTRAINING})\b(?!-))",
    re.I,
)
# Remarks as they are spelled in \mathrm, which drops their spaces.
UPRIGHT_WORDS = {
    words.replace(" ", ""): f" {words} "
    for words in [
        *("and", "or", "if", "where", "otherwise", "for all", "a.s.", "subject to", "s.t."),
        *("minimise", "minimize", "maximise", "maximize"),
    ]
}
CONDITION = re.compile(
    r"\W*((simultaneously|uniformly) +)?(for(?! some)|if|when\w*|provided( that)?|as long as"
    r"|assuming|given|where|with(?! prob| high))\b",
    re.I,
)
UNIVERSAL = re.compile(r"for (all|every|each|any)\b")
INTRODUCES_DEFINITION = re.compile(r"\W*w(here|ith)")
REASON = re.compile(r"\W*(since|because|as|by|using|from|due|via)\b", re.I)
FRESH_START = re.compile(
    r"\W*((and|so|thus|hence|then|therefore|that is|i\.e|also|similarly|while|we have)\W*)*", re.I
)
# The rows after these are alternatives or constraints, so that none of them is claimed.
CONSTRAINS = re.compile(rf"\W*({_CONSTRAINING})\b", re.I)
RESTRICTS = re.compile(
    r"\b(for|if|iff|when\w*|provided|unless|only|some|large|small|up to|prob\w*|assuming"
    rf"|w\.p|w\.h\.p|whp|implies|as|on|under|given|{_CONSTRAINING})\b",
    re.I,
)
LEANS = re.compile(r"ref|def|assum|lemma|hypoth|choice|since|because|\d|\$", re.I)
# What may stand over an equals sign.
DEFINING = re.compile(r"\W*(def\w*|triangle|vartriangle|Delta|cdot)\W*|\.")
NOT_PLAIN = re.compile(r"\W*(d|D|L|law|dist\w*|p|P|\?|!|iid|i\.i\.d|a\.s|a\.e|w\.h\.p|whp)\W*")


def is_plain_condition(words: str) -> bool:
    """Whether they only introduce a condition, as "for all" does and "for large" does not."""
    rest = re.sub(r"\b(all|every|each|any|that)\b", "", CONDITION.sub("", words, 1))
    return not rest.strip(" ,()")


def only_joins(words: str) -> bool:
    return words.strip(" ,") in ("", "and")


def tells_of_equality(words: str) -> bool:
    return "equality" in words
