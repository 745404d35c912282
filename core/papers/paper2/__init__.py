"""The studies of Altenburger and Ugander (2018), computed beside the values that they published."""

from ..claims import Claim
from .claims import RULE, STATEMENTS, months_claim, schools_claim, within_claim
from .sources import CITATION, SOURCES, beside_published, only_published, published
from .studies import DEPTHS, METHODS, WITHIN, across, block_models, mixing, month_pairs, school_pairs, within
from .two_steps import Advice, agreement, two_step_advice

__all__ = [
    "CITATION",
    "DEPTHS",
    "METHODS",
    "RULE",
    "SOURCES",
    "STATEMENTS",
    "WITHIN",
    "Advice",
    "Claim",
    "across",
    "agreement",
    "beside_published",
    "block_models",
    "mixing",
    "month_pairs",
    "months_claim",
    "only_published",
    "published",
    "school_pairs",
    "schools_claim",
    "two_step_advice",
    "within",
    "within_claim",
]
