"""Who links to whom. Only edges with both ends labelled count."""

from .changes import EdgeChanges as EdgeChanges
from .changes import edge_changes as edge_changes
from .coefficients import Assortativity as Assortativity
from .coefficients import assortativity as assortativity
from .coefficients import relation_assortativity as relation_assortativity
from .columns import column_assortativity as column_assortativity
from .monophily import homophily as homophily
from .null_model import NullAssortativity as NullAssortativity
from .null_model import null_assortativity as null_assortativity
from .tables import assortativity_table as assortativity_table
