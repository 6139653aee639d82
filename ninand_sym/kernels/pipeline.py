"""Numba's compiler, less the work that a plain kernel has no use for."""

from functools import cache
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types import Dispatcher

# These serve closures, `with`, `raise`, literal arguments and arithmetic on whole arrays.
_SKIPPED = {
    "FindLiterallyCalls",
    "InlineClosureLikes",
    "InlineInlinables",
    "LiteralPropagationSubPipelinePass",
    "LiteralUnroll",
    "MakeFunctionToJitFunction",
    "NopythonRewrites",
    "RewriteDynamicRaises",
    "RewriteSemanticConstants",
    "WithLifting",
}


class PlainCompiler(Compiler):
    """For functions that have only loops, numbers, arrays and calls."""

    def define_pipelines(self) -> list[Any]:
        """The usual passes, less those skipped."""
        state, own = self.state, self.state.func_id
        state.typingctx = _Remembering(state.typingctx)
        state.library = _Library(state.targetctx.codegen(), own.func_qualname)
        state.library.unrolled = hasattr(own.func, "unrolled")
        state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in _SKIPPED]
        pipeline.finalize()
        return [pipeline]


class _Remembering:
    """A typing context that works out once what an operation gives for the same types."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or isinstance(function, Dispatcher):  # a kernel must hear of each caller
            return self._context.resolve_function_type(function, arguments, keywords)
        return remembered_signature(self._context, function, tuple(arguments))


@cache
def remembered_signature(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    """Clear this whenever another's code may have been compiled.

    Numba uses the version of `min` or `max` that it typed last, which may have a user's `fastmath`.
    """
    return context.resolve_function_type(function, arguments, {})


class _Library(JITCodeLibrary):
    """A function's code, which LLVM optimises only as far as it gains."""

    unrolled = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):  # it only unpacks Python's arguments
                function.attributes.add("noinline")
                function.attributes.add("optnone")
            elif not self.unrolled:
                _keep_loops_rolled(function)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """The first of two rounds, which unrolls inner loops so that outer ones can use vectors."""
        if self.unrolled:
            super()._optimize_functions(module)
        else:
            module.data_layout = str(self.codegen.target_data)


def _keep_loops_rolled(function: Any) -> None:
    """Tell LLVM so on each branch back. It still uses vectors, and makes far less code."""
    metadata, seen = function.module.add_metadata, set()
    for block in function.blocks:
        seen.add(id(block))
        if any(id(target) in seen for target in block.terminator.operands):
            hint = metadata(["llvm.loop.unroll.disable"])
            loop = metadata([function.name, block.name])  # so that it is shared with no other
            loop.operands = (loop, hint)  # a loop's metadata starts with itself
            block.terminator.set_metadata("llvm.loop", loop)
