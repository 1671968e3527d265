"""Brings users' matrices, vectors and keywords into the forms that the module takes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import DimensionError, InvalidArgument

if TYPE_CHECKING:
    from ._core import Device, _Csr, _Extras

Array: TypeAlias = NDArray[Any]
# Any of SciPy's sparse matrices and arrays, or a dense one. They have no common base.
MatrixLike: TypeAlias = Any
Setting: TypeAlias = str | float | bool | None


def numbers(given: MatrixLike, name: str) -> Any:  # noqa: ANN401
    """A sparse matrix as it is, and anything else as an array."""
    if np.ma.is_masked(given):
        raise InvalidArgument(f"{name} has masked elements; fill them")
    array: Any = given if scipy.sparse.issparse(given) else np.asarray(given)
    if array.dtype.kind not in "biufc":
        raise InvalidArgument(
            f"{name} must be a SciPy sparse matrix or an array of numbers, "
            f"not a {type(given).__name__}"
            + ("" if array.dtype == object else f" of {array.dtype}")
        )
    return array


def value_type(*operands: Array) -> np.dtype[Any]:
    """Double precision, unless all are in single. It is complex if one is."""
    is_single = all(each.dtype.char in "efF" for each in operands)
    if any(each.dtype.kind == "c" for each in operands):
        return np.dtype(np.complex64 if is_single else np.complex128)
    return np.dtype(np.float32 if is_single else np.float64)


def converted(array: Array, dtype: DTypeLike, name: str) -> Array:
    """Column by column, without gaps. It is copied only if it has to be."""
    if np.iscomplexobj(array) and np.dtype(dtype).kind != "c":
        raise InvalidArgument(f"{name} is complex, so the matrix that is first given must be too")
    return np.require(array, dtype, ["F", "A"])


def as_columns(given: ArrayLike, dtype: DTypeLike, name: str) -> Array:
    array = numbers(given, name)
    if not isinstance(array, np.ndarray):
        array = array.toarray()
    if array.ndim not in (1, 2):
        raise DimensionError(f"{name} must be a vector or a matrix, not of shape {array.shape}")
    return converted(array[:, np.newaxis] if array.ndim == 1 else array, dtype, name)


def as_csr(given: MatrixLike, dtype: DTypeLike, name: str = "the matrix") -> "_Csr":
    """With 32-bit indices where those suffice. The module checks the arrays, and sorts a copy."""
    a = numbers(given, name)
    if a.ndim != 2:
        raise DimensionError(f"{name} must have two dimensions, not the shape {a.shape}")
    a = (
        scipy.sparse.csr_array(converted(a, dtype, name)) if isinstance(a, np.ndarray) else a
    ).tocsr()
    entries = slice(a.indptr[-1])
    offsets, indices = a.indptr, a.indices[entries]
    limits = np.iinfo(np.int32)
    fits = max(a.shape) <= limits.max and all(
        each.itemsize <= 4 or limits.min <= each.min(initial=0) <= each.max(initial=0) <= limits.max
        for each in (offsets, indices)
    )
    index = np.int32 if fits else np.int64
    rows, cols = a.shape
    return (
        rows,
        cols,
        converted(offsets, index, name),
        converted(indices, index, name),
        converted(a.data[entries], dtype, name),
    )


def as_extras(
    device: "Device",
    dtype: np.dtype[Any],
    coordinates: ArrayLike | None,
    near_null_space: ArrayLike | None,
    gradient: MatrixLike | None = None,
    mass: MatrixLike | None = None,
) -> "_Extras":
    """A problem's data, in a precision that the device has."""
    if not device.has_double:
        dtype = np.dtype(np.complex64 if dtype.kind == "c" else np.float32)
    return (
        None if coordinates is None else as_columns(coordinates, dtype, "coordinates"),
        None if near_null_space is None else as_columns(near_null_space, dtype, "near_null_space"),
        None if gradient is None else as_csr(gradient, dtype, "gradient"),
        None if mass is None else as_csr(mass, dtype, "mass"),
    )


def as_words(keywords: Mapping[str, Setting], prefix: str = "") -> dict[str, str]:
    """Two underscores stand for a dot, and None for the default. SciPy's names serve too."""
    scipys = {"rtol": "tol", "atol": "abs-tol", "maxiter": "max-iterations"}
    words: dict[str, str] = {}
    for keyword, value in keywords.items():
        if value is None:
            continue
        if not np.isscalar(value):
            raise InvalidArgument(
                f"{keyword} is no argument, and a setting cannot be a {type(value).__name__}"
            )
        key = prefix + scipys.get(keyword, keyword.replace("__", "."))
        if words.setdefault(key, str(value)) != str(value):
            raise InvalidArgument(f"the setting {key} is given twice")
    return words


def as_right_sides(b: ArrayLike, rows: int, dtype: DTypeLike) -> Array:
    if np.ndim(b) != 0 and np.shape(b)[0] != rows:
        raise DimensionError(f"b has the shape {np.shape(b)}, but the matrix has {rows} rows")
    return as_columns(b, dtype, "b")
