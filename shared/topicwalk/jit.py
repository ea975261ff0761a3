"""How hot loops are compiled."""

import functools
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core.types.misc import unliteral
from numba.extending import intrinsic, is_jitted

from topicwalk import __version__

Function = Callable[..., Any]


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return _compiled(_stamped(function), cache=True)


def leaf(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    That counting would cost more than the work itself in a function called once per token.
    """
    return _compiled(_stamped(function), cache=True, _nrt=False)


def inner(function: Function) -> Function:
    """A leaf that only kernels may call. With no entry from Python it compiles much faster."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def bound(function: Any, *arguments: object) -> Function:
    """A kernel's machine code for arguments of exactly these types, which it does not check.

    Telling the types of many named tuples takes longer than reading a short text.
    """
    return function.compile(tuple(map(numba.typeof, arguments)))


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts to load an item that will be needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        byte_pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), byte_pointer)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, number, number, number])
        call = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        builder.call(call, [address, number(0), number(3), number(1)])  # To read, keep, as data.
        return context.get_dummy_value()

    return numba.void(array, index), generate


prefetch: Function = intrinsic(_prefetch)


def _whole_dot(typing_context: Any, first: Any, second: Any, size: Any) -> Any:
    """In a kernel, the product of two contiguous arrays of short integers, of a constant size.

    As a loop it would be compiled for vectors half as wide as the processor's.
    """
    if not isinstance(size, numba.types.IntegerLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count, number = size.literal_value, ir.IntType(32)
        wide, vectors = ir.VectorType(number, count), []
        for array, argument in zip((first, second), arguments, strict=False):
            data = context.make_array(array)(context, builder, argument).data
            narrow = ir.VectorType(ir.IntType(array.dtype.bitwidth), count)
            loaded = builder.load(builder.bitcast(data, narrow.as_pointer()), align=1)
            vectors.append(builder.sext(loaded, wide))
        name, kind = f"llvm.vector.reduce.add.v{count}i32", ir.FunctionType(number, [wide])
        add_up = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
        return builder.call(add_up, [builder.mul(*vectors)])

    return numba.int32(first, second, size), generate


whole_dot: Function = intrinsic(prefer_literal=True)(_whole_dot)


def _compiled(function: Function, **options: Any) -> Function:
    options.update(nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    compiled = numba.njit(**options)(function)
    if compiled is function:  # Under NUMBA_DISABLE_JIT.
        return compiled
    resolve = compiled.get_call_template
    # Or a function would be compiled once more for each constant that a kernel passes to it.
    compiled.get_call_template = lambda types, named: resolve(tuple(map(unliteral, types)), named)
    return compiled


def _stamped(function: Function) -> Function:
    """Numba drops cached code when its own file changes, but not when a callee's file does.

    The cache goes by the function's name, so the name gets a checksum of those other files.
    """
    function.__qualname__ += f"_{_imported_checksum(function.__module__):08x}"
    return function


@functools.cache
def _imported_checksum(module: str) -> int:
    callees = {item.__module__ for item in vars(sys.modules[module]).values() if is_jitted(item)}
    checksum = zlib.crc32(__version__.encode())
    for name in sorted(callees - {module}):
        source = Path(str(sys.modules[name].__file__)).read_bytes()
        checksum = zlib.crc32(source, checksum ^ _imported_checksum(name))
    return checksum
