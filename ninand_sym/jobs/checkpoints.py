"""A checkpoint: a line of JSON for the job's settings, then a line for each finished shard.

Lines are only ever added, so a kill can tear the last one and no other.
"""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from ninand_sym.errors import InputError, brief, option
from ninand_sym.files.guard import FilePath, KeptFile, as_path, explained

Result = TypeVar("Result")

FORMAT = "ninand-sym checkpoint"
VERSION = 1

_OPENING = json.dumps({"format": FORMAT}).encode().removesuffix(b"}")
_MAX_BYTES = 4 << 30  # more than the largest job writes


@dataclass(frozen=True)
class Checkpoint(Generic[Result]):
    """Where a job keeps its results. `settings` has all that they depend on, as JSON's types."""

    path: Path
    settings: dict[str, Any]
    encode: Callable[[Result], Any]
    decode: Callable[[Any], Result]


def checkpoint_at(
    path: FilePath | None,
    settings: dict[str, Any],
    encode: Callable[[Result], Any],
    decode: Callable[[Any], Result],
) -> Checkpoint[Result] | None:
    """The checkpoint at a user's path, if one was given."""
    return None if path is None else Checkpoint(as_path(path), settings, encode, decode)


@contextmanager
def journal(
    checkpoint: Checkpoint[Result] | None, shards: int
) -> Iterator[tuple[dict[int, Result], Callable[[int, Result], None]]]:
    """The finished shards' results by index, and the function that adds one."""
    done: dict[int, Result] = {}
    if checkpoint is None:
        yield done, done.__setitem__
        return
    header = {"format": FORMAT, "version": VERSION, **checkpoint.settings, "shards": shards}
    file = KeptFile(checkpoint.path, "checkpoint")
    failure = f"cannot use the checkpoint {checkpoint.path}"

    def record(index: int, result: Result) -> None:
        entry = [index, checkpoint.encode(result)]
        with explained(failure):
            file.append(_line([*entry, _checksum(entry)]))
        done[index] = result

    with explained(failure):
        done.update((index, checkpoint.decode(stored)) for index, stored in _resume(file, header))
    yield done, record


def _resume(file: KeptFile, header: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    """Start the file or check its header, read its whole lines, and cut off a torn one."""
    contents = file.read(_MAX_BYTES) if file.path.exists() else b""
    *lines, torn = contents.split(b"\n")
    if not lines and _OPENING.startswith(torn[: len(_OPENING)]):  # it holds no work yet
        file.write(_line(header))
        return
    _check_header(_parsed(lines[0]) if lines else None, json.loads(_line(header)))
    for number, line in enumerate(lines[1:], 2):
        match _parsed(line):
            case [index, stored, checksum] if checksum == _checksum([index, stored]):
                yield index, stored
            case _ if line.strip():
                raise InputError(
                    f"line {number} is damaged (delete it, and that shard is done again)"
                )
    if torn:
        file.write(contents.removesuffix(torn))


def _check_header(stored: Any, header: dict[str, Any]) -> None:
    another = f"name another file with {option('checkpoint')}"
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f"it is some other file, and stays as it is: {another}")
    for key, value in header.items():
        if stored.get(key) != value:
            raise InputError(
                f"it has other settings: {key} is {brief(stored.get(key))}, not {brief(value)}. "
                f"Use those, or {another}"
            )


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _checksum(entry: list[Any]) -> int:
    return zlib.crc32(json.dumps(entry).encode())


def _line(value: Any) -> bytes:
    return json.dumps(value).encode() + b"\n"
