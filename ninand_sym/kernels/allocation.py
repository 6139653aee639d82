"""New arrays in a kernel.

Numba compiles `np.empty` and `np.zeros` anew for each kind of array and of caller, which would add
a fifth to a first fit. These are written straight into the caller. No size may be negative.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array
from numpy.typing import DTypeLike

from ninand_sym.arrays import Array

_ALIGNMENT = 32  # bytes, as in Numba's own arrays


def empty(shape: int | tuple[int, ...], dtype: DTypeLike = np.float64) -> Array:
    """`np.empty`."""
    return np.empty(shape, dtype)


def zeros(shape: int | tuple[int, ...], dtype: DTypeLike = np.float64) -> Array:
    """`np.zeros`."""
    return np.zeros(shape, dtype)


def _typer(_: Any) -> Any:
    def array_type(shape: Any, dtype: Any = None) -> Any:
        dimensions = len(shape) if isinstance(shape, types.BaseTuple) else 1
        return types.Array(types.float64 if dtype is None else dtype.dtype, dimensions, "C")

    return array_type


def _allocator(cleared: bool) -> Any:
    def allocate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, given, shape = signature.return_type, signature.args[0], arguments[0]
        if isinstance(given, types.BaseTuple):
            sizes = list(zip(cgutils.unpack_tuple(builder, shape), given, strict=True))
        else:
            sizes = [(shape, given)]
        shape = [context.cast(builder, *size, types.intp) for size in sizes]
        item = context.get_constant(
            types.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype))
        )
        total, *strides = reversed(list(accumulate(shape[::-1], builder.mul, initial=item)))
        memory = context.nrt.meminfo_alloc_aligned(builder, total, _ALIGNMENT)
        data, array = context.nrt.meminfo_data(builder, memory), context.make_array(kind)
        if cleared:
            cgutils.memset(builder, data, total, 0)
        new = array(context, builder)
        populate_array(new, builder.bitcast(data, new.data.type), shape, strides, item, memory)
        return new._getvalue()

    return allocate


for _function in (empty, zeros):
    type_callable(_function)(_typer)
    lower_builtin(_function, types.VarArg(types.Any))(_allocator(cleared=_function is zeros))
