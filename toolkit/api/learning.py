"""Learning a grammar, and evaluating one."""

from otk.learning.learners import learn
from otk.learning.prediction import Evaluation, evaluate
from otk.learning.result import History, Mistake, Result, Step
from otk.learning.settings import Settings

__all__ = ["Evaluation", "History", "Mistake", "Result", "Settings", "Step", "evaluate", "learn"]
