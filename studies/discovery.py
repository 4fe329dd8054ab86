import pkgutil
from collections.abc import Iterable
from importlib import import_module


def import_children(package: str, path: Iterable[str]) -> None:
    """Import each module of an admin package, so that it registers its pages."""
    for module in pkgutil.iter_modules(path):
        import_module(f"{package}.{module.name}")
