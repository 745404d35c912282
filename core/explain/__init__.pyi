from .outcomes import steps as steps
from .positions import layout as layout
from .reasons import EdgeExplanation as EdgeExplanation
from .reasons import NodeExplanation as NodeExplanation
from .reasons import edge as edge
from .reasons import node as node

# Internal: for the dashboard and the benchmarks.
# isort: split
from . import reliance as reliance
from .outcomes import Outcome as Outcome
from .outcomes import outcome as outcome
from .outcomes import step_numbers as step_numbers
from .reasons import Terms as Terms
from .reasons import Votes as Votes
from .reasons import votes as votes
