"""One module for each command, holding the function of its name."""

from pkgutil import iter_modules

NAMES = [module.name for module in iter_modules(__path__)]
