"""A toolbox for seeing how low-level vision models work.

>>> import salgui
>>> salgui.run("photo.jpg", "sim").output  # doctest: +SKIP
"""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so `import salgui` costs next to nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
