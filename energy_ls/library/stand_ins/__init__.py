"""What libraries do, as far as a rehearsal needs it: what they hold, whom they call back, and what they draw.

A stand-in is a subclass of `runtime.Instance` whose methods and attributes have the library's own names. Importing
this package registers them all. docs/architecture.md says how to add one.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
