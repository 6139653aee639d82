"""Where shards run: on this machine's threads or processes, or on the workers of a Dask cluster."""

import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from threading import Thread
from typing import Any, NamedTuple

from ninand_sym.errors import InputError, expect, missing_extra, option, whole_number

MAX_WORKERS = 1024

_CONNECT_SECONDS = 3
_QUEUED = 4  # shards in hand for each worker, so that none waits for the next
_CLUSTER_ROOM = 512  # workers may join later


class Pool(NamedTuple):
    """A way to submit work, and how many shards to have in hand."""

    submit: Callable[..., Future[Any]]
    room: int


def pool(
    workers: int | None, scheduler: str | None, processes: bool = False
) -> AbstractContextManager[Pool]:
    """Workers for the length of a block. Leaving it early cancels what has not started."""
    if scheduler is None:
        count = _worker_count(workers)
        return _processes(count) if processes and count > 1 else _threads(count)
    if workers is not None:
        raise InputError(f"a scheduler has its own workers: drop {option('workers')}")
    return _cluster(scheduler)


def _worker_count(workers: int | None) -> int:
    """The number of workers asked for, or else of the cores that this process may use."""
    if workers is not None:
        return whole_number(workers, option("workers"), 1, MAX_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _threads(count: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(count)
    try:
        yield Pool(executor.submit, _QUEUED * count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _processes(count: int) -> Iterator[Pool]:
    """Unlike the standard library's, loky's processes do not run the user's script again."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(count, initializer=_follow, initargs=[os.getpid()])
    try:
        yield Pool(executor.submit, count + 1)
    except BrokenExecutor:
        raise InputError(
            f"a worker died, perhaps for lack of memory: give fewer with {option('workers')}"
        ) from None
    finally:
        executor.shutdown()  # it waits for the shards in hand: a kill would leak loky's locks


def _follow(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and end if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows the parent may be a launcher, and an orphan keeps its id
        Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ModuleNotFoundError:
        raise missing_extra("Dask", "cluster") from None

    with (
        _quiet("distributed"),
        _quiet("distributed.client"),
        _quiet("tornado.application"),
        _connected(address) as client,
    ):
        threads = _check_workers(client, address)
        try:
            yield Pool(
                client.get_executor(pure=False).submit, max(_QUEUED * threads, _CLUSTER_ROOM)
            )
        except KilledWorker:
            raise InputError(
                f"the workers of {address} keep dying on one shard, perhaps for lack of memory: "
                "give each fewer threads"
            ) from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise InputError(
                f"lost the scheduler at {address}: run the job again, "
                f"with {option('checkpoint')} to keep finished work"
            ) from None


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """Dask logs a traceback for each shard in hand when it loses a scheduler. We say so once."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    from distributed import Client

    expect(address, str, "a scheduler's address")
    if not address.strip():  # with no address, Dask would start a cluster and listen on ports
        raise InputError(
            f"the scheduler's address is empty: fill it in, or drop {option('scheduler')}"
        )
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address}: {error or 'no answer'}"
        ) from None
    try:
        yield client
    finally:  # a close that hangs must neither hold up Ctrl-C nor take the place of the result
        closing = Thread(target=_close, args=[client], daemon=True)
        closing.start()
        closing.join(1)


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close()


def _check_workers(client: Any, address: str) -> int:
    """Wait for a worker, make sure that all run our code, and count their threads."""
    from importlib.metadata import PackageNotFoundError, version

    if not client.nthreads():
        logging.getLogger("ninand_sym").warning("Waiting for a worker to join %s", address)
        client.wait_for_workers(1)
    ours = version("ninand-sym")
    for worker, theirs in client.run(version, "ninand-sym", on_error="return").items():
        if isinstance(theirs, PackageNotFoundError) or (isinstance(theirs, str) and theirs != ours):
            raise InputError(f"the worker {worker} needs ninand-sym {ours} installed")
    return int(sum(client.nthreads().values()))
