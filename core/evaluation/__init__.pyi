# Internal: for the dashboard and the benchmarks.
from . import trust as trust
from .basis import declared_random as declared_random
from .pairing import ASSUMPTIONS as ASSUMPTIONS
from .pairing import against_baseline as against_baseline
from .pairing import guessing as guessing
from .pairing import is_baseline as is_baseline
from .pairing import metric_of as metric_of
from .prediction import keeping as keeping
from .thresholds import Threshold as Threshold
from .thresholds import rare_class as rare_class
from .verdicts.leader import best_verdict as best_verdict
from .verdicts.rows import share_of as share_of
