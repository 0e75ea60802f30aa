from .experiments import curves as curves
from .experiments import success as success
from .fitting import frequencies as frequencies
from .learning import history as history
from .pairwise import pairs as pairs
from .rankings import hasse as hasse
from .rankings import t_order as t_order
