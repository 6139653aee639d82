import os
import subprocess
import sys

import numpy as np
import pytest

from ninand_sym.kernels import empty, kernel, zeros

KERNEL = "from ninand_sym.kernels import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


def test_a_cached_kernel_sees_a_change_to_one_in_another_file(tmp_path):
    (tmp_path / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    command = [sys.executable, "-c", "from outer import outer; print(outer())"]
    for value in (1, 22):
        (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", value))
        assert int(subprocess.check_output(command, cwd=tmp_path)) == value


@pytest.mark.parametrize(
    ("imports", "use", "constant"),
    [
        ("from inner import X", "X", "{}"),
        ("import inner", "inner.X", "{}"),
        ("from inner import X", "X[1][0]", "(0, np.array([{}]))"),
    ],
)
def test_a_cached_kernel_sees_a_change_to_a_constant(tmp_path, imports, use, constant):
    (tmp_path / "outer.py").write_text(KERNEL.format(imports, "outer", use))
    script = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"
    for value, hits in (1, 0), (22, 0), (22, 1):
        (tmp_path / "inner.py").write_text(f"import numpy as np\nX = {constant.format(value)}")
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
        assert printed.split() == [str(value), str(hits)]


INTERRUPTED = """
import signal
import numpy as np
from ninand_sym.kernels import kernel

@kernel
def slow(n):
    total = 0.0
    for i in range(n):
        total += np.sin(i)
    return np.full(2, total), np.zeros(2)

slow(1)
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.005)
    while True:
        slow(5_000_000)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_in_a_kernel_is_a_keyboard_interrupt(tmp_path):
    (tmp_path / "slow.py").write_text(INTERRUPTED)
    assert subprocess.check_output([sys.executable, tmp_path / "slow.py"]) == b"interrupted\n"


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "alone.py").write_text(KERNEL.format("", "alone", 7))
    (blocked := tmp_path / "__pycache__").write_text("a file, so that not even root can write here")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    command = [sys.executable, "-c", "from alone import alone; print(alone())"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | homes, capture_output=True)
    assert int(done.stdout) == 7
    assert b"set NUMBA_CACHE_DIR" in done.stderr


CHAIN = """
from ninand_sym.kernels import inlined, kernel, subkernel

@subkernel
def deepest(x):
    return x + 1

@inlined
def middle(x):
    return deepest(x) * 10

@subkernel
def other(x):
    return x * x

@kernel
def outer(x):
    return middle(x) + other(x)
"""


def run(folder, script):
    if not (folder / "chain.py").exists():  # a new date would empty the cache
        (folder / "chain.py").write_text(CHAIN)
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, "-c", f"from chain import *; {script}"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=True)
    return done.stdout.strip(), done.stderr


def test_a_cached_kernel_finds_those_that_it_calls_even_if_they_are_compiled_anew(tmp_path):
    script = "print(outer(3), len(outer.stats.cache_hits))"
    assert run(tmp_path, script)[0] == "49 0"
    (index,) = (tmp_path / "cache").rglob("*deepest*.nbi")
    index.unlink()
    # Numba numbers its symbols in the order of compiling, so this one gets another.
    assert run(tmp_path, f"other.compile('int8,'); other.compile('int16,'); {script}")[0] == "49 1"
    assert run(tmp_path, script) == ("49 1", "")


INTERRUPTED_COMPILING = """
import os, signal, time
from numba.core.codegen import JITCodeLibrary

hook, signals = JITCodeLibrary._object_compiled_hook, []

def interrupt(module, code):
    if signals:
        os.kill(os.getpid(), signals.pop())
        time.sleep(0.1)
    hook(module, code)

JITCodeLibrary._object_compiled_hook = interrupt
signal.signal(signal.SIGINT, signal.default_int_handler)
from chain import outer
outer(1)
signals.append(signal.SIGINT)
try:
    outer(3.0)
except KeyboardInterrupt:
    print("interrupted", outer(3.0))
"""


def test_ctrl_c_while_llvm_calls_back_is_not_lost(tmp_path):
    (tmp_path / "chain.py").write_text(CHAIN)
    command = [sys.executable, "-c", INTERRUPTED_COMPILING]
    assert subprocess.check_output(command, cwd=tmp_path) == b"interrupted 49.0\n"


@pytest.mark.parametrize(
    "later", ["atexit.register(job)", "threading.Timer(0.2, job).start()"], ids=["atexit", "thread"]
)
def test_a_first_call_may_come_after_the_main_thread_has_ended(tmp_path, later):
    script = f"import atexit, threading; job = lambda: print(outer(3)); {later}"
    assert run(tmp_path, script)[0] == "49"


def test_a_users_fastmath_stays_out_of_our_kernels(tmp_path):
    (tmp_path / "chain.py").write_text(
        KERNEL.format("", "before", "min(float(len((1,))), 2.0)")
        + "\n@kernel\ndef after(x, y):\n    return min(x, y)\n"
    )
    script = (
        "import numba; before(); numba.njit(fastmath=True)(lambda x, y: min(x, y))(1.0, 2.0); "
        "after(1.0, 2.0); print('fcmp fast' in after.inspect_llvm(after.signatures[0]))"
    )
    assert run(tmp_path, script)[0] == "False"


def test_compiling_is_announced_once_and_leaves_the_collector_on(tmp_path):
    printed, said = run(tmp_path, "import gc; outer(3); outer(3.0); print(gc.isenabled())")
    assert printed == "True"
    assert said == "Compiling, which takes a few seconds. Later runs will not need to.\n"


@kernel
def allocated(rows, columns):
    return zeros((rows, 3, columns)), zeros(rows, np.int16), empty((columns, rows), np.bool_)


@pytest.mark.parametrize("sizes", [(5, np.int16(7)), (0, np.int16(2))])
def test_new_arrays_are_as_numpys(sizes):
    np.ones(105)  # so that the freed memory is not 0 by chance
    ours, numpys = allocated(*sizes), allocated.py_func(*sizes)
    for own, theirs in zip(ours, numpys, strict=True):
        assert (own.shape, own.dtype, own.flags.c_contiguous) == (theirs.shape, theirs.dtype, True)
    assert not ours[0].any()
    assert not ours[1].any()


def test_an_array_too_large_for_memory_is_an_error():
    with pytest.raises(MemoryError):
        allocated(2**45, np.int16(7))
