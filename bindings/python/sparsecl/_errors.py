"""The library's exceptions. Each is also the built-in one that comes nearest."""

from numpy.linalg import LinAlgError


class Error(Exception):
    """The base of the others."""


class InvalidArgument(Error, ValueError):
    """A malformed matrix, an unknown setting, or another argument that the call cannot take."""


class DimensionError(InvalidArgument):
    """Shapes that do not fit together."""


class Overflow(Error, OverflowError):
    """A size or a number that its type cannot hold."""


class OutOfMemory(Error, MemoryError):
    """The host or the device cannot provide the memory."""


class DeviceError(Error, RuntimeError):
    """There is no usable device, it lacks a feature, or its driver failed."""


class PivotError(Error, LinAlgError):
    """A singular matrix, or a diagonal entry that the method cannot divide by."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class ConvergenceError(Error, LinAlgError):
    """A solve has failed where no report can be returned, as in `solver @ b`."""
