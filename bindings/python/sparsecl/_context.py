"""Devices, and the context of the calls that name none."""

import atexit
import functools
import os

from . import _core
from ._errors import InvalidArgument


@functools.cache
def _watch_process() -> None:
    atexit.register(_core.note_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_core.note_fork)


def devices() -> list[str]:
    """The names of all OpenCL devices, in the order by which they are counted."""
    _watch_process()
    return _core.devices()


class Context:
    """A device with a queue, at which threads take turns.

    `device` is an index into `devices()` or part of a name. By default it is the one that
    SPARSECL_DEVICE names, or else the best GPU.
    """

    def __init__(self, device: int | str = "") -> None:
        _watch_process()
        self._device = _core.Device(str(device))

    @property
    def name(self) -> str:
        """The device's."""
        return self._device.name

    def __repr__(self) -> str:
        return f"Context({self.name!r})"


@functools.cache
def _default() -> Context:
    return Context()


def device_of(context: Context | None) -> _core.Device:
    if not isinstance(context, Context | None):
        raise InvalidArgument(f"context must be a Context, such as Context({context!r})")
    return (context or _default())._device
