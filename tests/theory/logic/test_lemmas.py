import pkgutil
from importlib import import_module

import pytest

import theory.logic.lemmas
from theory.logic.proof.lemma import Lemma


@pytest.mark.parametrize(
    "module", [found.name for found in pkgutil.iter_modules(theory.logic.lemmas.__path__)]
)
def test_every_lemma_is_proved(module):
    """Lemmas are proved on first use, so a broken one could otherwise go unnoticed."""
    lemmas = [
        value
        for value in vars(import_module(f"theory.logic.lemmas.{module}")).values()
        if isinstance(value, Lemma)
    ]
    assert lemmas
    for lemma in lemmas:
        assert (lemma.theorem.claim, lemma.theorem.hypotheses) == (lemma.claim, frozenset())
