from importlib import import_module
from types import ModuleType

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def modules_named(name: str) -> list[ModuleType]:
    """Each room's module of this name, from the lowest room up."""
    return [
        import_module(f"{app.name}.{name}")
        for app in reversed(list(apps.get_app_configs()))
        if not app.name.startswith(("django", "twofold")) and module_has_submodule(app.module, name)
    ]
