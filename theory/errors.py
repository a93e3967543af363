"""The errors that fracbound raises on purpose."""


class FracboundError(Exception):
    """The root of all of them."""


class InputError(FracboundError, ValueError):
    """The caller's input cannot be used. The message names the cause and the place."""


class ProofError(FracboundError):
    """A term is ill-formed, or an inference does not hold."""


class TooHard(ProofError):
    """A decision procedure used up its budget without an answer."""
