"""The formulas that a statement about laws stands for."""

from collections.abc import Sequence
from dataclasses import replace

from theory.drafts.conventions import is_bold, letter_of
from theory.drafts.families.distributions import notions, phrases
from theory.drafts.families.distributions.phrases import Statement
from theory.drafts.formulas.tree import Listing, alone, written
from theory.drafts.reading import domains, properties
from theory.drafts.reading.reader import Reader
from theory.drafts.reading.shapes import OMEGA, Unmodelled
from theory.logic.kernel.arithmetic import rational
from theory.logic.terms import language as L
from theory.logic.terms.analysis import HasMean
from theory.logic.terms.core import Lambda, Number, Term, Var, contract
from theory.logic.terms.sorts import REAL

_INDEX = Var("i§law")
_SCALES = (r"\sigma", "R")  # As a sub-Gaussian parameter, each is a standard deviation.
_OF_MATRICES = ("I", r"\Sigma", r"\Lambda")
_COUNTS = {
    phrases.BERNOULLI: (0, 1),
    phrases.RADEMACHER: (0,),
    phrases.GAUSSIAN: (0, 2),
    phrases.UNIFORM: (1,),
    phrases.EXPONENTIAL: (1,),
    phrases.BINOMIAL: (2,),
    phrases.SUB_GAUSSIAN: (1,),
    phrases.FAIR_GAME: (0,),
}


def formulas(statement: Statement, reader: Reader, law: Term) -> list[Term]:
    """Raises `Unmodelled` for a law of vectors, for random parameters, and the like."""
    items, position = statement.items, statement.subjects[0].position
    names = {name for parameter in statement.parameters for name in parameter.names}
    is_of_vectors = any(reader.symbols.is_vector(i) or is_bold(i.name) for i in items) or any(
        letter_of(name) in _OF_MATRICES for name in names
    )
    if is_of_vectors or len(statement.parameters) not in _COUNTS.get(statement.law, ()):
        raise Unmodelled("this law is not modelled", position)
    if statement.law == phrases.FAIR_GAME:
        return _fair_game(statement, reader, law)
    if not any(item.kind == "DOTS" for item in items):
        variables = map(reader.value, statement.subjects)
        return [f for variable in variables for f in _of_one(statement, reader, law, variable)]
    family, indices = _listed(statement, reader)
    if names & reader.indices:
        raise Unmodelled("it is not clear which parameter goes with which variable", position)
    each = _of_one(statement, reader, law, family(OMEGA, _INDEX))
    return [L.ForAll(_INDEX, f, within=indices) if _INDEX in f.free else f for f in each]


def members(statement: Statement, reader: Reader, found: Sequence[Term]) -> dict[Term, Term]:
    """The function i ↦ Xᵢ with its range, if the formulas speak of only some of a family."""
    games = [f.operands for f in found if f.operator is notions.MartingaleDifferences]
    if games:
        return {family(OMEGA): L.Range(1, count) for _, count, family in games}
    if not any(item.kind == "DOTS" for item in statement.items):
        return {}
    family, indices = _listed(statement, reader)
    return {family(OMEGA): indices}


def _listed(statement: Statement, reader: Reader) -> properties.Inputs:
    entries = [entry for subject in statement.subjects for entry in (*subject.entries, ",")]
    return properties.inputs_of(reader, statement.subjects[0].of(entries[:-1]))


def _fair_game(statement: Statement, reader: Reader, law: Term) -> list[Term]:
    """Of X₁, …, Xₙ, or of Xₜ for as long as the step's sums run."""
    if len(statement.subjects) > 1:
        family, indices = _listed(statement, reader)
        ranges = [indices]
    else:
        term = reader.value(statement.subjects[0])
        if term.operands[1:] != (OMEGA,) or not isinstance(term.operands[0], Var):
            raise Unmodelled("a sequence needs one index", statement.subjects[0].position)
        family = L.lambdas([OMEGA, term.operands[0]], term)
        ranges = [contract(domain) for domain in reader.all_ranges]
    ends = [r.operands[1] for r in ranges if r.operator is L.Range and r.operands[0] == Number(1)]
    ends = [end for end in ends if reader.ever_bound.isdisjoint(v.name for v in end.free)]
    if not ends:
        raise Unmodelled("it is not clear how long the sequence is", statement.subjects[0].position)
    return [notions.MartingaleDifferences(law, end, family) for end in dict.fromkeys(ends)]


def _constant(reader: Reader, parameter: Listing) -> Term:
    value = reader.value(parameter)
    if OMEGA in value.free:
        raise Unmodelled("a law with random parameters is not modelled", parameter.position)
    return value


def _of_one(statement: Statement, reader: Reader, law: Term, variable: Term) -> list[Term]:
    function, kind, given = Lambda(OMEGA, variable), statement.law, statement.parameters
    if OMEGA not in variable.free:
        raise Unmodelled("only a random variable has a law", statement.subjects[0].position)
    mean = L.EXPECTATION(law, function)
    found = [mean.eq(0)] if "centred" in statement.words else []
    if kind in (phrases.GAUSSIAN, phrases.SUB_GAUSSIAN) and given:
        scales = [i for i in given[-1].items() if i.kind == "NAME" and letter_of(i.name) in _SCALES]
        found += [_constant(reader, alone(replace(item, above=None))) >= 0 for item in scales]
    if kind == phrases.RADEMACHER or (kind == phrases.UNIFORM and phrases.are_signs(given[0])):
        return [variable.eq(-1) | variable.eq(1), variable >= -1, variable <= 1, mean.eq(0)]
    if kind == phrases.UNIFORM:
        return found + _uniform(reader, law, variable, given[0])
    if kind == phrases.GAUSSIAN:
        return found + _gaussian(reader, law, function, given)
    values = [_constant(reader, parameter) for parameter in given]
    if kind == phrases.SUB_GAUSSIAN:
        proxy = values[0] if _is_a_variance(statement, reader, values[0]) else values[0] ** 2
        found += [HasMean(law, function), notions.SubGaussian(law, function, mean, proxy)]
        return [*found, proxy >= 0]
    if kind == phrases.EXPONENTIAL:
        return [*found, notions.Exponential(law, function, *values), variable >= 0, values[0] > 0]
    found += [claim for chance in values[-1:] for claim in (chance >= 0, chance <= 1)]
    if kind == phrases.BINOMIAL:
        found += [notions.Binomial(law, function, *values), L.natural(values[0])]
        return [*found, variable >= 0, variable <= values[0]]
    found += [variable.eq(0) | variable.eq(1), variable >= 0, variable <= 1]
    return found + [mean.eq(chance) for chance in values]


def _is_a_variance(statement: Statement, reader: Reader, value: Term) -> bool:
    """σ²-sub-Gaussian and σ-sub-Gaussian say the same. Of another parameter, both are read."""
    parameter = statement.parameters[0]
    has_square = any(item.above and written(item.above) == "2" for item in parameter.items())
    if phrases.PROXY in statement.words or has_square or rational(value) == 1:
        return True
    if any(letter_of(name) in _SCALES for name in parameter.names):
        return False
    return not reader.choices.other_way("whether the sub-Gaussian parameter is a variance")


def _gaussian(reader: Reader, law: Term, function: Term, given: Sequence[Listing]) -> list[Term]:
    if not given:
        return [notions.Gaussian(law, function, 0, 1)]
    centre, variance = (_constant(reader, parameter) for parameter in given)
    if (base := phrases.base_of_square(given[1])) is not None:
        return [notions.Gaussian(law, function, centre, reader.value(base))]
    is_scale = rational(variance) == 1 or (
        written(given[1]) == r"\sigma"
        and reader.choices.other_way("whether σ is the standard deviation")
    )
    scale = variance if is_scale else L.sqrt(variance)
    return [notions.Gaussian(law, function, centre, scale), variance >= 0]


def _uniform(reader: Reader, law: Term, variable: Term, values: Listing) -> list[Term]:
    item, function = values.item, Lambda(OMEGA, variable)
    if item is None or item.kind != "fenced":
        raise Unmodelled("this set is not modelled", values.position)
    ends = item.parts[0].split(",")
    if len(ends) == 2 and item.text in ("[]", "()", "[)", "(]") and item.is_plain:
        low, high = (_constant(reader, end) for end in ends)
        found = [notions.Uniform(law, function, low, high), low < high]
        return [*found, variable >= low, variable <= high]
    domain = contract(domains.collection(reader, values, REAL))
    if domain.operator is not L.Range or OMEGA in domain.free:
        raise Unmodelled("this set is not modelled", values.position)
    low, high = domain.operands
    found = [notions.DiscreteUniform(law, function, low, high), L.integer(low), L.integer(high)]
    return [*found, low <= high, variable >= low, variable <= high]
