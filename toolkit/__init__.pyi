from . import distributions as distributions
from . import grammars as grammars
from .analysis.fitting import Prior as Prior
from .analysis.fitting import fit as fit
from .analysis.solving import solve as solve
from .analysis.typologies import typology as typology
from .crosscheck import validate as validate
from .errors import OtkError as OtkError
from .experiments.running import experiment as experiment
from .experiments.summary import report as report
from .formats import read as read
from .formats import write as write
from .formats.render import draw as draw
from .formats.render import to_html as to_html
from .formats.tables.priors import read_priors as read_priors
from .learning.learners import learn as learn
from .learning.prediction import evaluate as evaluate
from .learning.result import Result as Result
from .learning.settings import Settings as Settings
from .model.data import Data as Data
from .model.data import Datum as Datum
from .model.framework import Framework as Framework
from .model.grammar import Constraint as Constraint
from .model.grammar import Grammar as Grammar
from .model.grammar import Tableau as Tableau

__version__: str
