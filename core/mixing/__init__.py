"""Who links to whom. Only edges with both ends labelled count."""

from .coefficients import Assortativity as Assortativity
from .coefficients import assortativity as assortativity
from .columns import column_assortativity as column_assortativity
from .monophily import homophily as homophily
from .null_model import NullAssortativity as NullAssortativity
from .null_model import null_assortativity as null_assortativity
from .tables import assortativity_table as assortativity_table
from .tables import edge_fates as edge_fates
