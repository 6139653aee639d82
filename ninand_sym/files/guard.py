"""The guard on every file that we read, keep or write, so that no user's data is lost.

An *input* is read with `read_bytes`. An *output* is written with `whole_file`. A transcript, a log
or a checkpoint is a `KeptFile`, which is saved again and again. While a command runs, each of the
three claims its file, and an output may share its file with nothing.
"""

import os
import re
import sys
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from ninand_sym.errors import InputError, brief, option

FilePath = str | os.PathLike[str]

MAX_BYTES = 256 << 20

# What a kept file says near its start, and how far to look: a transcript may have a title.
_KEPT_MARK = re.compile(
    rb'\A\{\s*"format": "ninand-sym (checkpoint|experiment)"|(?i:\(ninand (interview) \d)'
)
_KEPT_HEAD = 1 << 16

_claims: ContextVar[list[tuple[Path, str]]] = ContextVar("claims")


def as_path(path: FilePath) -> Path:
    """Check a user's path."""
    if not isinstance(path, (str, os.PathLike)) or "\0" in str(path):
        raise InputError(f"expected a file's path, not {brief(path)}")
    return Path(path)


def identity(path: Path) -> Hashable:
    """What all the links to a file, and all the spellings of its path, share just now."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Put `failure`, which names a file, before the cause of any error in the block."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{failure}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def claiming() -> Iterator[None]:
    """Remember the claims made in the block, which is one command."""
    before = _claims.set([])
    try:
        yield
    finally:
        _claims.reset(before)


def claim(path: Path, role: str) -> None:
    """Give a file a role in the command, and refuse an output that is any other of its files."""
    claims = _claims.get([])
    for other, its_role in claims:
        if "output" in (role, its_role) and identity(path) == identity(other):
            raise InputError(
                f"one file is given twice, as the {its_role} {other} and as the {role} {path}: "
                "an output needs a file of its own"
            )
    claims.append((path, role))


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    """The contents of an input. Call it within `explained`, which names the file in any error."""
    claim(path, "input")
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("it is not a regular file")
    if size > most:
        raise InputError(f"it is larger than the limit of {most >> 20} MiB")
    return path.read_bytes()


@contextmanager
def whole_file(path: Path, *, force: bool = False) -> Iterator[Path]:
    """Give a draft to write an output to, which takes the name `path` only if the block succeeds.

    Enter it before the work, so that no long job ends by finding that it cannot be written.
    """
    claim(path, "output")
    try:
        with _draft(path) as draft:
            _check_free(path, force)
            yield draft
            _check_free(path, force)
            _publish(draft, path)
    except BaseException:
        with suppress(LookupError):  # a dialogue may ask for the name again
            _claims.get().remove((path, "output"))
        raise


class KeptFile:
    """A file that we save again and again, but never over what another program has put in it."""

    def __init__(self, path: Path, role: str) -> None:
        claim(path, role)
        self.path = path
        self._role = role
        self._seen: bytearray | None = None  # the contents, as we last read or wrote them

    def read(self, most: int = MAX_BYTES) -> bytes:
        """The contents, as `read_bytes` gives them. From now on they are ours to replace."""
        contents = read_bytes(self.path, most)
        self._seen = bytearray(contents)
        return contents

    def write(self, contents: bytes) -> None:
        """Save, whole or not at all. If the file has changed, save beside it and raise an error."""
        with _draft(self.path) as draft:
            draft.write_bytes(contents)
            with _turn(self.path):
                if not self.path.exists() or bytearray(self.path.read_bytes()) == self._seen:
                    _publish(draft, self.path)
                    self._seen = bytearray(contents)
                    return
                if self._seen is None:
                    raise InputError(
                        f"{self.path} already exists, and is left as it is: name another"
                    )
                names = (self.path.with_stem(f"{self.path.stem}-{k}") for k in count(2))
                spare = next(name for name in names if not os.path.lexists(name))
                _publish(draft, spare)
        raise InputError(
            f"{self.path} was changed by another program, and is left as it is. "
            f"This run's {self._role} is saved whole in {spare}: go on with that file"
        )

    def append(self, more: bytes) -> None:
        """Add to what was read or written. That overwrites nothing, so only the size is checked."""
        with _turn(self.path):
            if self._seen is None or self.path.stat().st_size != len(self._seen):
                raise InputError("it was changed by another program, and is left as it is")
            with self.path.open("ab") as file:
                file.write(more)
            self._seen += more


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A hidden file beside the one that `path` leads to, which is gone when the block ends."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.stem[:40]}.{os.urandom(4).hex()}.part{path.suffix}"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if not target.parent.exists():
            raise InputError(f"cannot write {path}: make the folder {target.parent} first")
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _publish(draft: Path, path: Path) -> None:
    """Write through a symbolic link, not over it, and keep the permissions."""
    if path.exists():
        draft.chmod(path.stat().st_mode)
    draft.replace(os.path.realpath(path))


def _check_free(path: Path, force: bool) -> None:
    if not path.exists():
        return
    if kept := _KEPT_MARK.search(_head(path)):
        kind = (kept[1] or kept[2]).decode().lower()
        raise InputError(
            f"{path} holds a saved {kind}, which no output replaces: "
            "name another file, or delete that one"
        )
    if not force:
        raise InputError(f"{path} already exists ({option('force', 'force=True')} replaces it)")


def _head(path: Path) -> bytes:
    """Where a kept file has its mark, also once converted, and without the zeros of UTF-16."""
    import zipfile

    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(path) as book:
        parts = (name for name in book.namelist() if name.startswith("xl/"))
        return b"".join(book.open(name).read(_KEPT_HEAD) for name in parts)
    with path.open("rb") as file:
        head = file.read(_KEPT_HEAD)
    return _questions(path) if head.startswith(b"PAR1") else head.replace(b"\0", b"")


def _questions(path: Path) -> bytes:
    """The start of a Parquet file's column `question`, in which a transcript has its mark."""
    import pyarrow.parquet

    with suppress(pyarrow.ArrowException, OSError), pyarrow.parquet.ParquetFile(path) as file:
        if names := [name for name in file.schema.names if name.strip().lower() == "question"]:
            for batch in file.iter_batches(columns=names):
                return str(batch.to_pydict()).encode()
    return b""


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    """Let no other run come between a check of this file and the save that follows it.

    The lock is on the folder, since the file gets replaced. Windows and some network drives have
    no such lock, and there only two saves in the same instant can miss each other.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                folder = os.open(Path(os.path.realpath(path)).parent, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield
