"""The studies of Altenburger and Ugander (2018), computed beside the values that they published."""

from ..claims import Claim as Claim
from .claims import RULE as RULE
from .claims import STATEMENTS as STATEMENTS
from .claims import months_claim as months_claim
from .claims import schools_claim as schools_claim
from .claims import within_claim as within_claim
from .sources import CITATION as CITATION
from .sources import SOURCES as SOURCES
from .sources import beside_published as beside_published
from .sources import only_published as only_published
from .sources import published as published
from .studies import DEPTHS as DEPTHS
from .studies import METHODS as METHODS
from .studies import RATIOS as RATIOS
from .studies import WITHIN as WITHIN
from .studies import across as across
from .studies import block_models as block_models
from .studies import mixing as mixing
from .studies import month_pairs as month_pairs
from .studies import school_pairs as school_pairs
from .studies import within as within
from .two_steps import Advice as Advice
from .two_steps import agreement as agreement
from .two_steps import two_step_advice as two_step_advice
