import collections.abc

from .build.report import Report as Report
from .build.source import Source as Source
from .tables.problems import Question as Question
from .tables.problems import RowError as RowError

# Internal: for the dashboard and the benchmarks.
# isort: split
from .build.draft import Draft as Draft
from .build.draft import Preview as Preview
from .files import Upload as Upload
from .loading import parse as parse
from .loading import read_table as read_table
from .options import LAYOUT as LAYOUT
from .options import MATCHES as MATCHES
from .options import NEIGHBOURS as NEIGHBOURS
from .options import OPTIONS as OPTIONS
from .options import Options as Options

read: collections.abc.Callable[..., Source]
