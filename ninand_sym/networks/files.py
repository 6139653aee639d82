"""Network files: which format one is in, and which names each format can hold."""

import gzip
import io
import re
import warnings
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ninand_sym.errors import InputError, in_words, option
from ninand_sym.files.documents import from_json, read_json, to_json
from ninand_sym.files.formats import NETWORK_FORMATS, Format, chosen_format, endings
from ninand_sym.files.guard import MAX_BYTES, FilePath, as_path, read_bytes, whole_file
from ninand_sym.model.model import Model, structure_in
from ninand_sym.model.storage import check_storable
from ninand_sym.model.variables import States
from ninand_sym.networks import storage
from ninand_sym.networks.bif import bif_nodes, bif_text
from ninand_sym.networks.gates import factors_of
from ninand_sym.networks.nodes import AnyNode, Nodes, parents_of, variable_of
from ninand_sym.networks.one_effect import Priors, one_effect
from ninand_sym.networks.xdsl import is_noisy_max, xdsl_nodes, xdsl_text
from ninand_sym.networks.xmlbif import xmlbif_nodes, xmlbif_text
from ninand_sym.trees.causes import quote

FORMATS = (Format.JSON, *NETWORK_FORMATS)
MAX_FILE_CAUSES = 20  # in a whole table


class _Names(NamedTuple):
    """The names that a format's usual readers all read back unchanged."""

    pattern: str
    rule: str

    def allows(self, name: str) -> bool:
        """Whether this is such a name."""
        return name.isprintable() and bool(re.fullmatch(self.pattern, name))


_NO_KEYWORD = (
    r"(?!(network|variable|probability|property|type|discrete|default|table)$)"
    r"(?!.*(table|default)[-0-9eE])"  # pgmpy would read a keyword and a number
)
_NO_KEYWORD_RULE = "and nothing like the keywords table or default"
_SMILE_ID = _Names(r"[^\W\d_]\w*", "a letter, then letters, digits and _")
_VARIABLES = {
    # R's bnlearn reads a table's variable only up to a hyphen, and then drops the node.
    Format.BIF: _Names(
        _NO_KEYWORD + r"[A-Za-z_][A-Za-z0-9_]*",
        f"ASCII letters and _, then also digits, {_NO_KEYWORD_RULE}",
    ),
    Format.XMLBIF: _Names(r"\S+( \S+)*", "printable words with single spaces between them"),
    Format.XDSL: _SMILE_ID,
}
_STATES = {
    Format.BIF: _Names(
        _NO_KEYWORD + r"[A-Za-z_][A-Za-z0-9_-]*|[0-9]+",
        f"a number, or ASCII letters and _, then also digits and -, {_NO_KEYWORD_RULE}",
    ),
    Format.XMLBIF: _Names(r"[A-Za-z0-9_]+", "ASCII letters, digits and _"),
    Format.XDSL: _SMILE_ID,
}


def write_network(
    model: Model,
    path: FilePath,
    effect: str | None = None,
    *,
    states: States | None = None,
    priors: Priors = None,
    gates: bool | None = None,
    noisymax: bool = False,
    format: str | None = None,
    force: bool = False,
) -> None:
    """Write the causes and the effect as a network file, whole or not at all.

    A name that the format cannot hold is refused, and never altered.

    Parameters
    ----------
    model : Model
        A leak is folded into the effect's table.
    path : str or path
        The file to write.
    effect : str, optional
        Another name for the effect.
    states : mapping of str to list, optional
        Other names for any variable's states, from the inactive one up, and listed so.
    priors : mapping, optional
        How often each cause is active, or its distribution. One that is left out gets equally
        likely states, and a note that says so.
    gates : bool, optional
        True gives the effect gate by gate, with hidden variables, and False as one table. By
        default a table of up to 8,192 cells stays whole.
    noisymax : bool, default False
        In XDSL, write a model that is one `rif` gate as a `noisymax` node, which GeNIe edits as
        such. pgmpy and pyAgrum leave out that kind of node.
    format : {"bif", "xmlbif", "xdsl", "json"}, optional
        By default, that of the file's ending.
    force : bool, default False
        Replace the file if it exists.

    Warns
    -----
    UserWarning
        For XDSL with two or more causes, which pyAgrum misreads.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from ninand_sym import Tree
    >>> model = Model(Tree.parse("udm(a, b)"), {"a": 0.5, "b": 0.25})
    >>> with TemporaryDirectory() as folder:
    ...     write_network(model, f"{folder}/net.bif", "ill", priors={"a": 0.1, "b": 0.3})
    """
    write_nodes(one_effect(model, effect, states, priors), path, format, force, gates, noisymax)


def holds_network(path: Path) -> bool:
    """Whether a file is meant as a network, by its ending or, for JSON, by its keys."""
    if path.suffix.lower() != ".json":
        return _is_zipped(path) or any(path.suffix.lower() in endings(x) for x in NETWORK_FORMATS)
    with suppress(InputError):
        return isinstance(stored := read_json(path), dict) and "nodes" in stored
    return False


def read_nodes(path: Path) -> Sequence[AnyNode]:
    """The nodes in a file, whose content gives its format. Call it within `explained`."""
    data = read_bytes(path)
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data)
    start = data[:1024].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if start.startswith((b"{", b"[")):
        return storage.decode(from_json(data))
    if not start.startswith(b"<"):
        try:
            return bif_nodes(data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError(f"it is not JSON, XML, or BIF in UTF-8: {error}") from None
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"its XML is damaged: {error}") from None
    if root.tag not in ("BIF", "smile"):
        raise InputError(f"its XML starts with <{root.tag}>, and not with <BIF> or <smile>")
    return xmlbif_nodes(root) if root.tag == "BIF" else xdsl_nodes(root)


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"its gzip is damaged: {error}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"it unzips to more than the limit of {MAX_BYTES >> 20} MiB")
    return data


def format_of(path: Path, format: str | None, offered: Sequence[Format] = FORMATS) -> Format:
    """The format to write, which a last ending `.gz` does not change."""
    return chosen_format(path.with_suffix("") if _is_zipped(path) else path, format, offered)


def _is_zipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def write_nodes(
    nodes: Nodes,
    path: FilePath,
    format: str | None,
    force: bool,
    gates: bool | None,
    noisymax: bool,
) -> None:
    """Write a file, whole or not at all, and warn the caller's caller of who misreads it."""
    file = as_path(path)
    chosen = format_of(file, format)
    with whole_file(file, force=force) as draft:
        draft.write_bytes(file_contents(nodes, file, chosen, gates, noisymax))
    if caveat := format_caveat(nodes, chosen):
        warnings.warn(caveat, stacklevel=3)


def file_contents(
    nodes: Nodes, path: Path, format: Format, gates: bool | None, noisymax: bool
) -> bytes:
    """The bytes of a file, which are zipped if its name says so."""
    data = network_text(nodes, format, gates, noisymax).encode()
    return gzip.compress(data, mtime=0) if _is_zipped(path) else data


def network_text(nodes: Nodes, format: Format, gates: bool | None, noisymax: bool) -> str:
    """The text of a file."""
    check_writable(nodes, format, noisymax)
    if format is Format.JSON:
        return to_json(storage.encode(nodes)).decode()
    for node in nodes.values():
        if gates is False and isinstance(node, Model) and not (noisymax and is_noisy_max(node)):
            levels = len(node.effect.states)
            structure_in(node).check_whole_table(MAX_FILE_CAUSES, levels, "leave out gates=False")
    if format is Format.XDSL:
        return xdsl_text(nodes, gates, noisymax)
    return (bif_text if format is Format.BIF else xmlbif_text)(factors_of(nodes, gates))


def format_caveat(nodes: Nodes, format: Format) -> str | None:
    """What whoever writes this network in this format must know, if anything.

    No order of the numbers suits both pyAgrum and the format's own program, GeNIe.
    """
    if format is not Format.XDSL or all(len(parents_of(node)) < 2 for node in nodes.values()):
        return None
    return (
        "pyAgrum misreads XDSL: it takes a node's parents in another order, and silently gives "
        "other numbers. For pyAgrum, write a .bifxml file."
    )


def check_writable(nodes: Nodes, format: Format, noisymax: bool) -> None:
    """Refuse a kind of node, a name or a state that the format's readers would not give back."""
    if noisymax and format is not Format.XDSL:
        raise InputError(f"{option('noisymax', 'noisymax=True')} goes only with an .xdsl file")
    if format is Format.JSON:
        for node in nodes.values():
            check_storable([variable_of(node)])
        return
    seen: dict[str, str] = {}
    for name, node in nodes.items():
        if format is Format.BIF and (twin := seen.setdefault(name.lower(), name)) != name:
            raise InputError(
                f"BIF cannot hold both {twin} and {name}, which differ only in case: rename one, "
                "or write an .xmlbif file"
            )
        _check(name, "the name {}", _VARIABLES, format)
        for state in variable_of(node).states:
            _check(str(state), "the state {} of " + quote(name), _STATES, format)


def _check(name: str, what: str, names: dict[Format, _Names], format: Format) -> None:
    if not names[format].allows(name):
        others = [endings(other)[0] for other in names if names[other].allows(name)]
        instead = f", or end the file in {in_words(others, 'or')}" if others else ""
        raise InputError(
            f"{format.upper()} cannot hold {what.replace('{}', quote(name), 1)}: "
            f"it takes {names[format].rule}. Rename that{instead}"
        )
