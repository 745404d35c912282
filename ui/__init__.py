"""What the dashboard's pages share.

The large libraries load here, where Python makes every other thread wait: two visitors who imported different parts
of one library at once could each get half of it.
"""

import importlib

for _library in ("numpy", "pandas", "pyarrow", "scipy.sparse.csgraph", "numba"):
    importlib.import_module(_library)
