"""A result for one structure: its N and χ put in, and its cover derived or assumed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial, reduce

from theory.bounds.paper import eq8, setting, thm2, thm4, thm7a
from theory.bounds.paper.setting import (
    INDEPENDENT_COVER,
    C,
    N,
    S,
    chi,
    classes,
    i,
    j,
    kappa,
    n,
    p,
    support,
    w,
)
from theory.bounds.structures import classical, colourings, kinds
from theory.bounds.structures.colourings import COLOURINGS, Cover, count_of_examples
from theory.bounds.structures.corollary import (
    Corollary,
    Substitution,
    cited,
    corollary,
    is_published,
    put_in,
    restated,
)
from theory.bounds.structures.letters import marked, variables_in
from theory.bounds.structures.retelling import Retelling
from theory.bounds.structures.simplifying import TIDYING, monomial, quotient, same_fraction, tidier
from theory.bounds.structures.sizes import value_at
from theory.bounds.structures.structure import Structure
from theory.bounds.structures.wording import FRACTIONAL_WEIGHT, WORDING
from theory.errors import InputError
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.sums import sum_of_one
from theory.logic.proof import logic
from theory.logic.proof.abbreviation import Abbreviation, Gloss
from theory.logic.proof.calc import Proof
from theory.logic.proof.context import Context
from theory.logic.proof.matching import head_of, plain_name
from theory.logic.proof.statement import Statement
from theory.logic.terms.core import (
    DIVIDE,
    App,
    Lambda,
    Number,
    Term,
    Var,
    as_term,
    substitute,
    subterms,
)
from theory.logic.terms.language import ForAll, If, ProductLaw, Sum, indicator, natural, pair
from theory.logic.terms.sorts import law_of

_per_class = Var("N_chi")
_class_size = Var("m")  # Of a result that needs classes of one size, which is then N/χ.
# For a kernel and for a class's size, where the structure needs the letter.
_SPARE_NAMES = {"K": "k", "m": "M"}
_ABOUT_ONE_STRUCTURE = ("eq4", "thm2-mcdiarmid", "thm7", "rate-remark")
_LISTINGS = (("a", "b"), ("u", "v"), ("pi", "nu"), ("rho", "tau"))
_MOST_SPELLED_OUT = 8  # Entries of a list.
# Parts of a term: in the theorem, in the printed statement, and in the printed proof.
_LONGEST_UNNAMED, _LONGEST_IN_STATEMENT, _LONGEST_IN_PROOF = 10, 4, 1
_ASSUMED_COVER: Gloss = (
    *("Write ", C(j), " for the classes of the cover and ", w(j), " for their weights, where "),
    *(classes(j), ". The examples of a class are independent, each example ", i, " has "),
    *(Sum(j, classes, w(j) * indicator(C(j, i))).eq(1), ", and "),
)


def has_cover(statement: Statement) -> bool:
    return any(C in hypothesis.free for hypothesis in statement.hypotheses)


def specialised(general: Statement, structure: Structure) -> Corollary:
    """The result for this structure. The symbols that the user typed for its sizes are marked."""

    def mark(entry: object) -> object:
        if isinstance(entry, tuple):
            return tuple(map(mark, entry))
        return marked(entry) if isinstance(entry, Var) else entry

    return _Specialiser(
        general, replace(structure, sizes=tuple(map(mark, structure.sizes)))
    ).corollary()


@cache
def _with_examples_per_class(general: Statement) -> Statement:
    """The result with one symbol for N/χ, wherever a fraction holds both."""
    product = N.eq(chi * _per_class)

    def cancel(context: Context, term: Term) -> Theorem | None:
        number, powers = monomial(term) if term.operator is DIVIDE else (None, Counter[Term]())
        if number is None or not powers[chi] or powers[chi] != -powers[N]:
            return None
        place = logic.hole(N.sort)
        shape = Lambda(
            place, quotient(number, Counter({place if f == N else f: e for f, e in powers.items()}))
        )
        expanded = rules.rewrite(
            context.require(product),
            Lambda(place, term.eq(shape(place))),
            same_fraction(context, term, shape(N)),
        )
        new = tidier(shape(chi * _per_class))
        return logic.replace_right(expanded, same_fraction(context, shape(chi * _per_class), new))

    return corollary(
        general, {}, given=(product, chi > 0, _per_class > 0), rewrites=[cancel], reason="algebra"
    )


def _tidy(term: Term) -> Term:
    return tidier(head_of(term)(*map(_tidy, term.operands))) if isinstance(term, App) else term


def _joined(parts: Sequence[Term]) -> Iterator[str | Term]:
    for place, part in enumerate(parts, 1):
        yield part
        if place < len(parts):
            yield " and " if place == len(parts) - 1 else ", "


class _Specialiser:
    def __init__(self, general: Statement, structure: Structure) -> None:
        self.general = general
        self.structure = structure
        self.kind = structure.kind
        self.words = WORDING[self.kind]
        self.scalars = {
            v: as_term(x) for v, x in structure.values.items() if not isinstance(x, tuple)
        }
        self.mapping = next((v for v in general.claim.free if v.name == setting.phi.name), None)
        self.totals, self.equations = self._totals()
        self.count, self.weight, self.inputs = (self.totals[symbol] for symbol in (N, chi, n))

    def _totals(self) -> tuple[dict[Var, Term], list[Term]]:
        """What the theorem says for n, N and χ, and the equations that tie those to the sizes."""
        structure = self.structure
        totals = dict[Var, Term]()
        equations = list[Term]()
        inputs = (
            max(map(max, structure.listed)) + 1
            if structure.listed
            else value_at(self.words.inputs, structure.values)
        )
        names: dict[Var, Term] = {}
        forms = {n: self.words.inputs, N: self.kind.examples, chi: self.kind.chi}
        is_list = any(symbol.subscripts for symbol in self.kind.symbols) and bool(structure.sizes)
        for (total, form), value in zip(
            forms.items(), (as_term(inputs), *structure.forms), strict=True
        ):
            for symbol, meaning in names.items():
                value = logic.with_hole(value, meaning)(symbol)
            is_long = not is_list or len(list(subterms(value))) > _LONGEST_UNNAMED
            is_named = total in self.words.named and bool(value.free) and is_long
            if is_named:
                names[self.words.named[total]] = value
            value, form = _tidy(value), _tidy(substitute(form, self.scalars))
            if is_named:
                equations += [self.words.named[total].eq(value)] if self.kind.symbols else []
                value = self.words.named[total]
            elif (
                total in self.words.named
                and is_list
                and len(structure.sizes[0]) > _MOST_SPELLED_OUT
            ):
                equations.append(form.eq(value))
            totals[total] = value
        return totals, equations

    @cached_property
    def symbols(self) -> list[Var]:
        """The numbers that describe the structure and are left as symbols."""
        sizes = [
            size
            for entry in self.structure.sizes
            for size in (entry if isinstance(entry, tuple) else [entry])
        ]
        stated = [*(sizes or self.kind.symbols), *self.totals.values(), *self.equations]
        found = [
            part
            for term in stated
            if isinstance(term, Term)
            for part in subterms(term)
            if isinstance(part, Var)
        ]
        return [symbol for symbol in dict.fromkeys(found) if not symbol.subscripts]

    @cached_property
    def named(self) -> list[Var]:
        """Those of them that are names for totals."""
        given = (
            {symbol for form in self.structure.forms for symbol in form.free}
            if self.structure.sizes
            else ()
        )
        return [
            symbol
            for symbol in self.symbols
            if symbol in self.words.named.values() and symbol not in given
        ]

    @cached_property
    def letters(self) -> set[str]:
        """The names of the structure's own symbols. The user's are marked, and clash with none."""
        families = [symbol for symbol in self.kind.symbols if symbol.subscripts]
        return {symbol.name for symbol in (*self.symbols, *families)}

    @cached_property
    def renamed(self) -> dict[Var, Term]:
        """New names that keep the symbols of the result, the structure and a listing apart."""
        general = self.general
        terms = [general.claim, *general.hypotheses, *(a.symbol for a in general.abbreviations)]
        theirs = variables_in(terms) - {N, n, chi, kappa}
        spare = {
            v: _SPARE_NAMES[v.name] for v in theirs if v.name in self.letters & {*_SPARE_NAMES}
        }
        taken = {plain_name(v) for v in (*theirs, *self.symbols)} | {*spare.values()}
        letters = next((names for names in _LISTINGS if taken.isdisjoint(names)), _LISTINGS[-1])
        spare |= dict(zip((colourings.a, colourings.b), letters, strict=True))
        return {old: Var(name, old.sort, old.subscripts) for old, name in spare.items()}

    def at(self, term: Term) -> Term:
        """A term of the structure's own, at its sizes."""
        listing = {family: self.renamed[family] for family in (colourings.a, colourings.b)}
        return _tidy(substitute(term, self.scalars | self.totals | listing))

    @cached_property
    def conditions(self) -> list[Term]:
        """On the sizes. These are listed among the hypotheses."""
        whole = [natural(symbol) for symbol in self.symbols if symbol not in self.named]
        return whole + [need for need in map(self.at, self.kind.needs) if need.free]

    @cached_property
    def understood(self) -> list[Term]:
        """What goes without saying once the sizes are named."""
        facts = [equation for equation in self.equations if isinstance(equation.operands[0], Var)]
        facts += [natural(symbol) for symbol in self.named if symbol != FRACTIONAL_WEIGHT]
        if not self.structure.sizes:
            facts += [
                ForAll(kinds.g, natural(f(kinds.g)), within=kinds.groups)
                for f in self.kind.symbols
                if f.subscripts
            ]
        if (
            isinstance(self.count, Var)
            and isinstance(self.weight, Var)
            and self.kind.effective is None
        ):
            facts.append((Number(1) <= self.weight) & (self.weight <= self.count))
        return facts

    @cached_property
    def cover(self) -> Cover | None:
        colouring = COLOURINGS.get(self.kind)
        return None if colouring is None else Cover(colouring, self.at, self.count, self.weight)

    @cached_property
    def each(self) -> Term | None:
        """N/χ."""
        return None if self.kind.effective is None else self.at(self.kind.effective)

    @cached_property
    def values(self) -> dict[Var, Term]:
        values = {
            old: new for old, new in self.renamed.items() if old not in (colourings.a, colourings.b)
        }
        values |= self.totals
        if self.each is not None:
            values |= {_per_class: self.each, _class_size: self.each}
        if self.kind is kinds.IID:
            values |= setting.one_class(self.count) | {thm2.part: Lambda(j, thm2.f)}
            if self.mapping is not None:
                source = Var("D", law_of(self.mapping(i, S).sort))
                values |= setting.identity_map(self.count, Lambda(p, source), self.mapping)
        elif self.cover is not None:
            values |= {
                kappa: self.weight,
                C: self.cover.classes,
                w: Lambda(j, 1),
                support: self.cover.supports,
            }
        return values

    @cached_property
    def abbreviations(self) -> list[Abbreviation]:
        if self.cover is None:
            return []
        label = self.cover.label(i)
        colour = (
            [Abbreviation(Var("gamma", w.sort, 1), (i,), label)] if label.operator is If else []
        )
        return [*colour, Abbreviation(C, (j, i), self.cover.classes(j, i))]

    def corollary(self) -> Corollary:
        general = self.general
        put = Substitution(self.values)
        cover = self.cover
        is_iid = self.kind is kinds.IID
        retelling = Retelling(general, self.letters)
        shorthands = partial(retelling.shorthands, self.count, self.weight)
        on_cover = [h for h in general.hypotheses if h in INDEPENDENT_COVER or support in h.free]
        if cover is not None:
            told = [*cover.hypotheses, *(put(h) for h in on_cover if self.mapping in h.free)]
        else:
            told = [] if is_iid else [natural(self.count), *map(put, on_cover)]
        told = [
            claim
            for claim in (*self.understood, *told)
            if claim not in self.conditions and claim.free
        ]

        def prepare(proof: Proof) -> None:
            sizes = [
                proof.note(fact)
                for fact in (*self.conditions, *self.understood)
                if fact.operator is not None
            ]
            proof.abbreviate([*shorthands(_LONGEST_IN_PROOF), *self.abbreviations])
            if cover is not None:
                proof.say("Give each class ", cover.classes(j), " the weight 1.")
                cover.derive(proof, sizes)
            elif is_iid:
                proof.say(
                    "One class of weight 1 holds all the examples, and so covers them exactly."
                )
            elif not is_published(general):
                proof.say(*_ASSUMED_COVER, Sum(j, classes, w(j)).eq(self.weight), ".")
            if self.each is not None:
                count_of_examples(
                    proof, self.count, self.weight, self.each, sizes, whole=cover is not None
                )
            for claim in (natural(self.count), self.weight > 0, *map(put, on_cover)):
                proof.note(claim, "the cover", by=[*sizes, sum_of_one] if is_iid else sizes)

        special = corollary(
            general if self.each is None else _with_examples_per_class(general),
            self.values,
            given=[*self.conditions, *told],
            prepare=prepare,
            rewrites=[*classical.CLASSICAL, *TIDYING] if is_iid else TIDYING,
            reason=f"{cited(general)} to this cover" if general.confidence else cited(general),
            retold=retelling.steps(self.values, self._is_kept),
        )
        rest = [special.claim, *(h for h in special.hypotheses if h not in told)]
        return restated(
            special,
            title=self._title,
            setting=list(self._setting(put, names_cover=any(C in term.free for term in rest))),
            told=told,
            shorthands=[*special.shorthands, *shorthands(_LONGEST_IN_STATEMENT)],
            assumed=() if is_iid or cover else self._assumed,
            abbreviations=self._classical(special.abbreviations)
            if is_iid
            else [*special.abbreviations, *self.abbreviations],
        )

    def _is_kept(self, named: Abbreviation) -> bool:
        """Means under the one law of i.i.d. data need no name."""
        is_mean = named.symbol.name == thm4.mean.symbol.name or "tilde" in named.symbol.name
        return self.kind is not kinds.IID or not is_mean

    def _classical(self, abbreviations: Sequence[Abbreviation]) -> list[Abbreviation]:
        """Those that i.i.d. data needs, among them the parts of a fresh labelled example."""
        kept = list(filter(self._is_kept, abbreviations))
        return [*kept, *thm7a.parts_of(thm7a.z)] if self.mapping == eq8.phi else kept

    @property
    def _title(self) -> str:
        title = self.general.title
        general = "interdependent data"
        return (
            title.replace(general, self.words.title)
            if general in title
            else f"{title} ({self.words.title})"
        )

    @property
    def _assumed(self) -> Gloss:
        named = {equation.operands[0]: equation for equation in self.equations}
        weight = named.get(self.weight, self.weight)
        return (
            "The examples have an exact fractional cover by independent sets, of total weight ",
            weight,
            ".",
        )

    def _setting(self, put: Substitution, names_cover: bool) -> Iterator[str | Term]:
        words = self.words
        sentences = list[Gloss]()
        sentences += [put_in(words.examples, self.at), self._entries()]
        sentences.append(["Let ", *_joined(self.equations), "."] if self.equations else ())
        if self.mapping is None:
            points = ("Let ", setting.Z(i), " be any value of example ", i, ".")
            sentences.append(
                points
                if self.general.setting and self.kind is not kinds.IID
                else self.general.setting
            )
        elif self.kind is kinds.IID:
            sentences.append(
                ("Let ", put(S), " be an i.i.d. sample, drawn from ", put(setting.law), ".")
            )
        else:
            sample = (", ", *words.sample, ",") if words.sample else ()
            drawn = ("Let ", S, *sample, " be drawn from ", ProductLaw(self.inputs, setting.D))
            example = (", and let example ", i, " be a fixed function ", self.mapping(i, S), " of ")
            sentences.append((*drawn, *example, *put_in(words.uses, self.at), "."))
        if self.kind is not kinds.IID and self.cover is None:
            sentences.append(self._cover_in_words(names_cover))
        for place, sentence in enumerate(filter(None, sentences)):
            yield from (" " if place else "", *sentence)
        if tuple(self.general.setting[: len(setting.SAMPLE)]) == setting.SAMPLE:
            yield from put_in(self.general.setting[len(setting.SAMPLE) :], put)

    def _entries(self) -> Gloss:
        """A short list of sizes or supports in full."""
        structure = self.structure
        if self.kind is kinds.LISTED and len(structure.listed) <= _MOST_SPELLED_OUT >= max(
            map(len, structure.listed)
        ):
            sets = [
                Lambda(p, reduce(Term.__or__, [p.eq(at + 1) for at in inputs]))
                for inputs in structure.listed
            ]
            return (
                "Let ",
                *_joined([support(at).eq(inputs) for at, inputs in enumerate(sets, 1)]),
                ".",
            )
        entries = [
            family(at).eq(size)
            for family, sizes in zip(self.kind.symbols, structure.sizes, strict=False)
            if family.subscripts and len(sizes) <= _MOST_SPELLED_OUT
            for at, size in enumerate(sizes, 1)
            if size != marked(Var(f"{family.name}_{at}"))
        ]
        return ("Let ", *_joined(entries), ".") if entries else ()

    def _cover_in_words(self, names_cover: bool) -> Gloss:
        how = put_in(self.words.cover, self.at)
        what = (
            "an exact fractional cover of the examples by independent sets, of total weight ",
            self.weight,
        )
        if names_cover:
            source = ("; ", *how, " gives one") if how else ()
            return ("Let ", pair(C(j), w(j)), ", for ", classes(j), ", be ", *what, *source, ".")
        return (
            ("Note that ", *how, " gives ", *what, ".")
            if how
            else ("Assume that there is ", *what, ".")
        )


def fixed_sizes(general: Statement, structure: Structure) -> Mapping[str, int | Var]:
    """For a result that is already about one structure: what the sizes put for its symbols."""
    variables = {
        part.name for part in (*general.claim.free, *(a.symbol for a in general.abbreviations))
    }
    if not general.id.startswith(_ABOUT_ONE_STRUCTURE):
        raise InputError(
            f"{general.id} states its own dependence, and takes no structure; for "
            f"{structure.name}, use holdout-hoeffding or holdout-kl"
        )
    kind = kinds.BIPARTITE if kinds.n_plus.name in variables else kinds.IID
    if structure.kind is not kind:
        instead = {"eq4": "thm4a", "thm2-mcdiarmid": "thm2"}.get(
            general.id, "eq8" if general.confidence else "thm4b"
        )
        raise InputError(
            f"{general.id} is about the structure {kind.name} alone; for {structure.name}, use "
            f"{instead}"
        )
    names = [symbol.name if symbol.name in variables else N.name for symbol in kind.symbols]
    return dict(zip(names, structure.sizes, strict=False))
