"""A guided lesson of about ten minutes."""

from ui import learn
from ui.server import shell

with shell.page("Learn"):
    learn.show()
