"""JSON files that carry the name and the version of their format."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ninand_sym.errors import InputError, brief, in_command, whole_number
from ninand_sym.files.guard import read_bytes, whole_file

# What reads a file of ours that was given in place of another: in Python, and as a command.
_READERS = {
    "ninand-sym model": (
        "Model.load reads it",
        "make a network of it with ninand cpt FILE -o network.bif, or show its table without -o",
    ),
    "ninand-sym network": ("Network.read reads it", "ninand infer, compress and draw read it"),
    "ninand-sym experiment": ("Experiment.load reads it", "ninand experiment reads it"),
}


def read_json(path: Path) -> Any:
    """The contents of a JSON file."""
    try:
        return from_json(read_bytes(path))
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


def write_json(path: Path, contents: object, force: bool) -> None:
    """Write a JSON file, whole or not at all."""
    with whole_file(path, force=force) as draft:
        draft.write_bytes(to_json(contents))


def from_json(data: bytes) -> Any:
    """What a JSON file's bytes hold."""
    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON in UTF-8 or UTF-16: {error}") from None


def to_json(contents: object) -> bytes:
    """The bytes of a JSON file."""
    return json.dumps(contents, indent=2).encode() + b"\n"


def check_format(stored: Mapping[str, Any], format: str, newest: int) -> None:
    """Refuse a document that says that it is of another format, or of a later version."""
    if stored.get("format", format) != format:
        readers = _READERS.get(str(stored["format"]))
        how = f": {readers[in_command.get()]}" if readers else ""
        raise InputError(f"its format is {brief(stored['format'])}, not {format!r}{how}")
    if (version := whole_number(stored.get("version", newest), "the version", 1)) > newest:
        raise InputError(f"version {brief(version)} needs a newer ninand-sym")


def without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """An object's keys and values. No key may silently replace another."""
    contents = {}
    for key, value in pairs:
        if key in contents:
            raise InputError(f"the key {brief(key)} is repeated")
        contents[key] = value
    return contents
