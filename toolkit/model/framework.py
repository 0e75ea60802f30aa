"""The ways in which a grammar picks its winners: Praat's seven decision strategies."""

from otk.choices import Choice


class Framework(Choice):
    """In the order of Praat's binary files."""

    OT = "ot", "OptimalityTheory"
    HG = "hg", "HarmonicGrammar"
    LINEAR_OT = "linear-ot", "LinearOT"
    EXPONENTIAL_HG = "exponential-hg", "ExponentialHG"
    MAXENT = "maxent", "MaximumEntropy"
    POSITIVE_HG = "positive-hg", "PositiveHG"
    EXPONENTIAL_MAXENT = "exponential-maxent", "ExponentialMaximumEntropy"

    @property
    def is_maxent(self) -> bool:
        """Whether outputs are sampled in proportion to exp(harmony)."""
        return self in (Framework.MAXENT, Framework.EXPONENTIAL_MAXENT)

    @property
    def is_exponential(self) -> bool:
        """Whether a constraint's weight is exp(value)."""
        return self in (Framework.EXPONENTIAL_HG, Framework.EXPONENTIAL_MAXENT)

    @property
    def noise(self) -> float:
        """The usual standard deviation of the evaluation noise."""
        return 0.0 if self.is_maxent else 2.0

    @property
    def floor(self) -> float:
        """The least weight that a constraint can have."""
        return {Framework.LINEAR_OT: 0.0, Framework.POSITIVE_HG: 1.0}.get(self, float("-inf"))
