import collections.abc

from .build.draft import Draft as Draft
from .build.draft import Preview as Preview
from .build.report import Report as Report
from .build.source import Source as Source
from .files import Upload as Upload
from .loading import parse as parse
from .loading import read_table as read_table
from .options import LAYOUT as LAYOUT
from .options import MATCHES as MATCHES
from .options import Options as Options
from .tables.problems import Question as Question
from .tables.problems import RowError as RowError

read: collections.abc.Callable[..., Source]
