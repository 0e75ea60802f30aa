"""A comparison of models, and what can be said of it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from otk.model.framework import Framework
from otk.prediction.prediction import Prediction, Predicts
from otk.results import (
    P_VALUE,
    Column,
    Part,
    Presentable,
    Table,
    advised,
    finite,
    listed,
    paragraph,
)
from otk.statistics.maxent import criteria, speakers

if TYPE_CHECKING:
    import pandas

_CRITERIA = {"aic": "AIC", "aicc": "AICc", "bic": "BIC"}
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z]+$")
_SLENDER = 1.995  # a difference in AIC that prints as less than 2
_KEYS = (  # noqa: SIM905
    "name source framework sigma dropped parameters log_likelihood aic aicc bic aic_weight "
    "aicc_weight bic_weight against chi_squared df p held_out_log_likelihood simulated "
    "simulation_error converged by_group f f_df"
).split()


@dataclass(frozen=True, eq=False)
class Model(Predicts):
    """One model of a comparison, with its fitted `grammar` and what that predicts.

    `p` is from the likelihood-ratio test `against` a model that contains this one. `folds` has
    each fold's held-out log-likelihood. In MaxEnt without a prior, the weights that are
    `held_at_zero` would fit better below 0. A model `by_group` has values for each group, and is
    tested against the one in which they share them. With speakers, a test has `f` and its degrees
    of freedom `f_df` in place of `chi_squared`, and the information criteria are NaN.
    """

    name: str
    source: str
    dropped: str | None
    prediction: Prediction = field(repr=False)
    parameters: int
    tokens: float
    converged: bool
    sigma: float | None = None
    has_prior: bool = False
    aic_weight: float | None = None
    aicc_weight: float | None = None
    bic_weight: float | None = None
    against: str | None = None
    chi_squared: float | None = None
    df: int | None = None
    p: float | None = None
    folds: tuple[float, ...] = ()
    simulation_error: float | None = None
    held_at_zero: tuple[str, ...] = ()
    by_group: bool = False
    f: float | None = None
    f_df: tuple[float, float] | None = None

    @property
    def _independent(self) -> float:
        return criteria.independent(self.prediction.language, self.tokens)

    @property
    def impossible(self) -> tuple[str, ...]:
        return self.prediction.impossible

    @property
    def unseen(self) -> tuple[str, ...]:
        return self.prediction.unseen

    @property
    def framework(self) -> Framework:
        return self.grammar.framework

    @property
    def simulated(self) -> bool:
        return self.prediction.chances.trials is not None

    @property
    def aic(self) -> float:
        return criteria.aic(self.log_likelihood, self.parameters, self._independent)

    @property
    def aicc(self) -> float:
        return criteria.aicc(self.log_likelihood, self.parameters, self._independent)

    @property
    def bic(self) -> float:
        return criteria.bic(self.log_likelihood, self.parameters, self._independent)

    @property
    def held_out_log_likelihood(self) -> float | None:
        """The sum over the folds, in which every token was held out once."""
        return sum(self.folds) if self.folds else None

    def to_dict(self) -> dict[str, Any]:
        """Return the model as `--json` has it, with None for what is infinite or undefined."""
        own = {key: getattr(self, key) for key in _KEYS}
        return {key: finite(v) if isinstance(v, float) else v for key, v in own.items()} | {
            "f_df": self.f_df and list(self.f_df),
            "folds": list(map(finite, self.folds)),
            "impossible": list(self.impossible),
            "unseen": list(self.unseen),
            "held_at_zero": list(self.held_at_zero),
            "values": self.values,
        }


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(Presentable):
    """`models` of the same data. Any cross-validation was `by` speaker, type or token."""

    models: tuple[Model, ...]
    by: str | None
    seed: int
    priors_differ: bool

    @property
    def speakers(self) -> int | None:
        """The number of speakers by which tests are clustered, or None if there are not two."""
        return speakers.count(self.models[0].prediction.language)

    @staticmethod
    def weighed(models: Sequence[Model]) -> tuple[Model, ...]:
        """Give each model its share of exp(−criterion / 2), for each criterion that all have."""
        for name in _CRITERIA:
            scores = [getattr(model, name) for model in models]
            if math.isfinite(min(scores)) and not any(map(math.isnan, scores)):
                odds = [math.exp((min(scores) - score) / 2) for score in scores]
                shares: list[Any] = [{f"{name}_weight": odd / sum(odds)} for odd in odds]
                models = [replace(m, **share) for m, share in zip(models, shares, strict=True)]
        return tuple(models)

    def provisos(self) -> tuple[str, ...]:
        return tuple({proviso: 0 for model in self.models for proviso in model.grammar.provisos})

    def parts(self) -> Iterator[Part]:
        yield "\n".join(self._verdicts())
        tested = [model for model in self.models if model.against]
        columns = {
            "parameters": Column("k", "d"),
            "log_likelihood": Column("Log-likelihood", "z.3f"),
        }
        if counts := self.models[0].tokens > 0 and not self.speakers:
            columns |= {"aic": Column("AIC", ".2f"), "bic": Column("BIC", ".2f")}
        test = {
            "chi_squared": Column("χ²", ".3f"),
            "df": Column("df", "d"),
            "p": P_VALUE,
        }
        if self.speakers:
            test = {"f": Column("F", ".3f"), "f_df": Column("df"), "p": P_VALUE}
        if tested:
            columns |= {name: column for name, column in test.items() if "df" not in name}
        if self.by:
            columns["held_out_log_likelihood"] = Column("Held out", "z.3f")
        yield _table("models", "", self.models, columns)
        if cautions := list(self._cautions()):
            yield paragraph(cautions)
        if tested:
            title, columns = "Likelihood-ratio tests:", {"against": Column("Against"), **test}
            yield _table("tests", title, tested, columns, all(m.dropped for m in tested))
        columns = {"aicc": Column("AICc", ".2f")}
        columns |= {
            f"{n}_weight": Column(f"{title} weight", ".3f") for n, title in _CRITERIA.items()
        }
        if counts:
            yield _table("criteria", "", self.models, columns, self.priors_differ)
        values = [(m.name, *pair) for m in self.models for pair in m.values.items()]
        yield Table("values", "", ["Model", "Constraint", Column("Value", "z.3f")], values, True)
        if self.by:
            scores = [(m.name, *pair) for m in self.models for pair in enumerate(m.folds, 1)]
            titles = [Column("Model"), Column("Fold", "d"), Column("Held out", "z.3f")]
            yield Table("folds", "", titles, scores, detail=True)

    def for_paper(self) -> list[Part]:
        """Name models without their files' extensions, unless only those tell them apart."""
        names = {
            m.name: _EXTENSION.sub("", m.source) + m.name.removeprefix(m.source)
            if m.name == m.source or m.name.startswith(f"{m.source}, ")
            else m.name
            for m in self.models
        }
        if len({*names.values()}) < len(names):
            return super().for_paper()
        models = (
            replace(m, name=names[m.name], against=m.against and names[m.against])
            for m in self.models
        )
        return Presentable.for_paper(replace(self, models=tuple(models)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "models": [model.to_dict() for model in self.models],
            "tokens": finite(self.models[0].tokens),
            "speakers": self.speakers,
            "cautions": [str(caution) for caution in self._cautions()],
            "settings": {"folds": len(self.models[0].folds), "by": self.by, "seed": self.seed},
        }

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """Return a row for each model, or else the table that `--show` calls `table`."""
        import pandas

        rows = [[getattr(model, key) for key in _KEYS] for model in self.models]
        return super().to_frame(table) if table else pandas.DataFrame(rows, columns=_KEYS)

    def __repr__(self) -> str:
        return f"<ModelComparison: {len(self.models)} models>"

    def _best(self, scores: Sequence[float]) -> str:
        """Name the model with the lowest score, and any that its simulation cannot tell from it."""
        least, best = min(zip(scores, self.models, strict=True), key=lambda pair: pair[0])
        if not math.isfinite(least):
            return "no model"
        close = [
            f'"{model.name}"'
            for score, model in zip(scores, self.models, strict=True)
            for error in [math.hypot(best.simulation_error or 0, model.simulation_error or 0)]
            if score - least < 0.001 + 2 * error
        ]
        return f"{listed(close)} equally" if close[1:] else close[0]

    def _verdicts(self) -> Iterator[str]:
        models = self.models
        if self.by:
            design = f"{len(models[0].folds):,} folds by {self.by}, seed {self.seed}"
            best = self._best([-sum(model.folds) for model in models])
            if len(models) > 1:
                yield f"Cross-validation favours {best} ({design})."
                yield from self._slender("held-out log-likelihood", [-sum(m.folds) for m in models])
            else:
                yield f"The held-out log-likelihood is {sum(models[0].folds):z.3f} ({design})."
        for model in models:
            if model.by_group and model.p is not None:
                finding = "need" if model.p < 0.05 else "are not shown to need"
                p = f"p = {model.p:.2g}" if model.p >= 0.001 else "p < 0.001"
                yield f'In "{model.against}", the groups {finding} different weights ({p}).'
        if self.speakers:
            if any(model.against for model in models):
                yield (
                    f"The tests are clustered by speaker ({self.speakers:,} speakers). F's degrees "
                    "of freedom are Rao and Scott's, which grow with the weights tested."
                )
            yield criteria.DEPENDENT
        elif self.priors_differ:
            yield "AIC and BIC take no account of a prior, so only held-out data can choose one."
        elif math.isnan(models[0].tokens):
            yield f"The likeliest is {self._best([-m.log_likelihood for m in models])}."
        elif len(models) > 1:
            aic, bic = (self._best([getattr(m, n) / 2 for m in models]) for n in ("aic", "bic"))
            yield (
                f"AIC and BIC favour {aic}." if aic == bic else f"AIC favours {aic}, and BIC {bic}."
            )
            yield from self._slender("AIC", [model.aic for model in models])

    def _slender(self, measure: str, scores: Sequence[float]) -> Iterator[str]:
        """Say so if the nearest model that does not tie with the best is hardly worse."""
        leads = ((s - min(scores), m.name) for s, m in zip(scores, self.models, strict=True))
        lead, name = min((each for each in leads if each[0] >= 0.005), default=(math.inf, ""))
        if lead < _SLENDER:
            yield f'The lead in {measure} over "{name}" is only {lead:.2f}, which is weak evidence.'

    def _cautions(self) -> Iterator[str]:
        models = self.models

        def names(chosen: Sequence[Model]) -> str:
            return listed([f'"{model.name}"' for model in chosen])

        if any(model.against and model.dropped for model in models):
            yield advised(
                "", "A small p says that the fit is worse without the constraint than with it."
            )
        if held := [model for model in models if model.held_at_zero]:
            yield f"Weights stop at 0, which holds back {names(held)}."
            yield advised(
                "",
                "A regression, such as R's glm, has no such limit; "
                "for its figures, add --negative.",
            )
        if not any(model.against for model in models) and len({m.source for m in models}) > 1:
            yield advised(
                "", "A likelihood-ratio test would need nested MaxEnt models, no prior, and counts."
            )
        if any(model.dropped and not model.framework.is_maxent for model in models):
            yield "Only MaxEnt gets tests: under noise, no value switches a constraint off."
        maxent = [model for model in models if model.framework.is_maxent]
        if any((model.dropped or model.by_group) and model.has_prior for model in maxent):
            yield "These figures are for the fits with their prior. Tests need fits without one."
        untested = [m for m in maxent if m.dropped and not (m.against or m.has_prior)]
        if loose := [model for model in untested if model.converged and model.tokens > 0]:
            yield f"There is no test for {names(loose)}: with its fixed ranking it is not nested."
        if simulated := [model for model in models if model.simulated]:
            error = max(model.simulation_error or 0 for model in simulated)
            yield (
                f"The likelihood is simulated for {names(simulated)} (seed {self.seed}), "
                f"with a standard error of {max(error, 0.01):.2f} at most."
            )
        hopeless = {(m.source, m.framework) for m in models if m.impossible and not m.dropped}
        for model in models:
            if model.impossible and not (
                model.dropped and (model.source, model.framework) in hopeless
            ):
                words = listed(list(model.impossible))
                yield f'"{model.name}" cannot produce {words}, so its likelihood is 0.'
        if unsure := [model for model in models if model.unseen and not model.impossible]:
            yield (
                f"For {names(unsure)} it may be much lower: some words never turned up, "
                "and each counts as half an occurrence."
            )
        if failed := [model for model in models if not model.converged]:
            yield advised(
                f"A search fell short for {names(failed)}.", "try more --starts, or a prior."
            )
        if lost := [m for m in models if -math.inf in m.folds and not m.impossible]:
            yield advised(
                f"Unbounded weights rule out a held-out word in {names(lost)}.", "add --sigma 10."
            )
        noisy = [m for m in models if m.folds and m not in maxent]
        if wild := [m for m in noisy if m.log_likelihood - sum(m.folds) > 10 + 2 * m.parameters]:
            yield f"The held-out figure for {names(wild)} may depend on where a search stopped."
        if lone := [model for model in models if model.against and model.p is None]:
            yield f"Too few speakers for a test of {names(lone)}: one alone decides some weight."
        df = {f'"{m.name}"': m.f_df[1] / m.f_df[0] for m in models if m.f_df}
        yield from speakers.cautions(models[0].prediction.language, "tests", df)
        yield from models[0].prediction.assumption()
        yield from criteria.cautions(models[0].prediction.language, models[0].tokens)


def _table(
    name: str, title: str, models: Sequence[Model], columns: dict[str, Column], detail: bool = False
) -> Table:
    def cell(value: Any) -> Any:
        return ", ".join(f"{df:.1f}" for df in value) if isinstance(value, tuple) else value

    rows = [(model.name, *(cell(getattr(model, key)) for key in columns)) for model in models]
    return Table(name, title, ["Model", *columns.values()], rows, detail)
