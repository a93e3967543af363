"""Unicode characters in a formula, as the LaTeX that they stand for."""

import unicodedata

from theory.drafts.latex.lexer import Token, built_in, fault
from theory.drafts.latex.stream import Stream, braced
from theory.printing.names import LETTERS

_NAMED = (
    "≤le ⩽le ≦le ≥ge ⩾ge ≧ge ≠ne ≈approx ≃simeq ≅cong ≡equiv ∼sim ∝propto ≍asymp ≲lesssim ≳gtrsim "
    "≪ll ≫gg ≺prec ≻succ ⪯preceq ⪰succeq ≼preceq ≽succeq ≔coloneqq ≕eqqcolon ≜triangleq ≝triangleq "
    "≰nleq ≱ngeq ∈in ∊in ∉notin ∋ni ⊂subset ⊆subseteq ⊊subsetneq ⊃supset ⊇supseteq ∪cup ∩cap "
    "⋃bigcup ⋂bigcap ∖setminus ∅emptyset ∧wedge ∨vee ¬neg ∀forall ∃exists →to ←gets ↦mapsto "
    "⟶to ⇒Rightarrow ⟹implies ⇐Leftarrow ⟸impliedby ⇔Leftrightarrow ⟺iff ↑uparrow ↓downarrow "
    "×times ·cdot ⋅cdot ∙cdot •bullet ÷div ±pm ∓mp ∘circ ⊗otimes ⊕oplus ⊙odot ⋆star †dagger "
    "∑sum ∏prod ∫int ∬iint ∮oint ∂partial ∇nabla ∞infty ⊤top ⊥perp ⟂perp ∣mid …dots ⋯cdots ⋮vdots "
    "⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟦llbracket ⟧rrbracket "
    "‖| ∥| ∆Delta µmu \u2126Omega ℵaleph"
)
_SYMBOLS = (
    {entry[0]: "\\" + entry[1:] for entry in _NAMED.split()}
    | {letter: "\\" + name for name, letter in LETTERS.items()}
    | {"−": "-", "∗": "*", "∕": "/", "⁄": "/", "∶": ":", "′": "'", "″": "''", "ℎ": "h"}
)
_PUNCTUATION = dict.fromkeys("‐‑‒–—", "-") | {"’": "'"}  # In text, these are no mathematics.
_FONTS = {
    "DOUBLE-STRUCK": "mathbb",
    "SCRIPT": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "BOLD ITALIC": "boldsymbol",
    "BOLD": "mathbf",
    "SANS-SERIF": "mathsf",
    "MONOSPACE": "mathtt",
}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_ROOTS = {"√": r"\sqrt", "∛": r"\sqrt[3]", "∜": r"\sqrt[4]"}


def spelled_in_latex(token: Token, stream: Stream, previous: str, is_math: bool) -> Token | None:
    """Put the LaTeX for a character on the stream, or return the token that is to stand for it."""
    character = token.text
    if unicodedata.category(character) == "Cf":
        return None
    if not is_math and character not in _SYMBOLS:
        return token
    if character in _ROOTS:
        return _root(token, stream)
    if _form(character) in _SCRIPTS:
        stream.push(_script(token, stream))
        return None
    if _form(character) == "<fraction>" and previous.isdigit():
        return fault(f"{previous}{character} may be a sum or a product; use \\frac", token.span)
    if (latex := _latex(character)) is None:
        return fault(_unknown(character), token.span)
    tokens = built_in(latex, token.span)
    if len(tokens) == 1:
        return token.respelled(latex)
    stream.push(braced(tokens, token.span) if previous in ("^", "_", r"\sqrt") else tokens)
    return None


def _form(character: str) -> str:
    """How Unicode derives it from plainer characters, such as `<super>`."""
    return unicodedata.decomposition(character).partition(" ")[0] if len(character) == 1 else ""


def _parts(character: str) -> str:
    return "".join(chr(int(code, 16)) for code in unicodedata.decomposition(character).split()[1:])


def _latex(character: str) -> str | None:
    if (listed := _SYMBOLS.get(character) or _PUNCTUATION.get(character)) is not None:
        return listed
    form = _form(character)
    if form == "<fraction>":
        numerator, _, denominator = _parts(character).partition("⁄")
        return rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else None
    if form not in ("<font>", "<wide>"):
        return None
    plain = _parts(character)
    letter = plain if plain.isascii() and plain not in "\\%${}#&" else _SYMBOLS.get(plain)
    name = unicodedata.name(character)
    font = next((font for words, font in _FONTS.items() if words in name), None)
    return rf"\{font}{{{letter}}}" if font and letter else letter


def _unknown(character: str) -> str:
    message = f"the character {character} (U+{ord(character):04X}) has no meaning in a formula"
    if character in "ÂÃÎÏâð":  # What the first byte of a sign in UTF-8 is in Windows-1252.
        message += "; the file may mix UTF-8 with another encoding"
    return message


def _script(first: Token, stream: Stream) -> list[Token]:
    """A run such as ⁻¹ as one script."""
    form = _form(first.text)
    run = [first]
    while (ahead := stream.ahead(1)) and _form(ahead[0].text) == form:
        run += ahead
        stream.next()
    span = first.span.to(run[-1].span)
    inside = [Token(part, token.span, True) for token in run for part in _parts(token.text)]
    return [Token(_SCRIPTS[form], span, True), *braced(inside, span)]


def _root(sign: Token, stream: Stream) -> Token | None:
    """The root is of a bracket, a number or one symbol. No bar says how far it reaches."""
    command = built_in(_ROOTS[sign.text], sign.span)
    if stream.accept("("):
        radicand = stream.until(")", "(")
    elif stream.peek() in ("{", "["):
        stream.push(command)
        return None
    else:
        radicand = _atom(stream)
        if not radicand or any(_goes_on(token.text) for token in stream.ahead(1)):
            stream.push(radicand)
            return fault(f"it is not clear how far {sign.text} reaches; use \\sqrt", sign.span)
    span = sign.span.to(stream.last.span) if stream.last else sign.span
    stream.push([*command, *braced(radicand, span)])
    return None


def _is_symbol(text: str) -> bool:
    return text[1:] in LETTERS or (text.isalnum() and _form(text) not in _SCRIPTS)


def _goes_on(text: str) -> bool:
    return _is_symbol(text) or text in ("(", "_", "^", "'") or _form(text) in _SCRIPTS


def _atom(stream: Stream) -> list[Token]:
    if not _is_symbol(stream.peek()):
        return []
    atom = stream.argument()
    while atom[0].text.isdecimal():
        ahead = "".join(token.text[0] for token in stream.ahead(2))
        if not ahead.removeprefix(".")[:1].isdecimal():
            break
        atom += stream.argument()
    return atom
