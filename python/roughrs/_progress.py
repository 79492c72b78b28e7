"""A progress bar for calls that turn out to be long."""

import sys
import time
from contextvars import ContextVar
from threading import Event
from types import TracebackType
from typing import Any, Self

stop_signal: ContextVar[Event | None] = ContextVar("stop_signal", default=None)
"""Ctrl-C reaches only the main thread. Once this is set, calls on another thread stop too."""


class Progress:
    """The core calls this while it works. With `show=None` the bar appears after a second, if anyone watches."""

    def __init__(self, show: bool | None) -> None:
        if show not in (None, True, False):
            raise TypeError(f"`progress` must be True, False or None, not {show!r}")
        self._show, self._started = show, time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        if self._show:
            self("starting", 0, None)
        return self

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if (stop := stop_signal.get()) is not None and stop.is_set():
            raise KeyboardInterrupt
        if self._bar is None:
            if not (self._show or (self._show is None and time.monotonic() - self._started > 1)):
                return
            from tqdm.auto import tqdm

            is_watched = self._show or "ipykernel" in sys.modules
            self._bar = tqdm(desc=stage, leave=False, unit="", disable=False if is_watched else None)
        if not self._bar.disable:
            self._bar.n, self._bar.total = done, total
            self._bar.set_description_str(stage)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar is not None:
            self._bar.close()
