"""Libraries that only some features need."""

import importlib
from typing import Any


def require(module: str, extra: str, feature: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(f'{feature} needs {module.partition(".")[0]}: pip install "roughrs[{extra}]"') from error
