import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Barrier
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pytest

import ninand_sym as ns
from ninand_sym.files.guard import KeptFile, claiming, whole_file

STORED = Path(__file__).parents[1] / "stored"


def write(path, then=lambda: None, **options):
    with whole_file(path, **options) as draft:
        draft.write_text("new")
        then()


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_an_interrupt_leaves_the_old_file_and_no_draft(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "a.txt", interrupt, force=True)
    assert contents(tmp_path) == {"a.txt": "old"}


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(ns.InputError, match="already exists"):
        write(path, lambda: path.write_text("theirs"))
    assert contents(tmp_path) == {"a.txt": "theirs"}


def test_replacing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write(link, force=True)
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize(("name", "message"), [("no/a.txt", "the folder"), (".", "not a regular")])
def test_a_bad_path_is_refused_before_the_work(tmp_path, name, message):
    with pytest.raises(ns.InputError, match=message):
        write(tmp_path / name, pytest.fail, force=True)


def test_an_output_that_failed_may_be_named_again(tmp_path):
    with claiming():
        with pytest.raises(ZeroDivisionError):
            write(tmp_path / "a.txt", lambda: 1 / 0)
        write(tmp_path / "a.txt")
        with pytest.raises(ns.InputError, match="given twice"):
            write(tmp_path / "a.txt", force=True)


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "name"),
    [("cpt m.txt", "m.txt"), ("cpt m.json", "m.json"), ("draw m.svg", "m.svg")],
)
def test_no_output_is_the_input_under_any_name(ninand, paper_model, command, name, link):
    paper_model.save(name)
    output = f"../{Path.cwd().name}/{name}"
    if link:
        link(name, output := f"other-{name}")
    before = files()
    run = ninand(*command.split(), "-o", output, "--force")
    assert (run.status, "given twice" in run.err, files()) == (2, True, before)


@pytest.mark.parametrize(
    "command",
    [
        "verify --max-n 3 --checkpoint a.json -o a.json",
        "simulate --checkpoint a.svg --plot a.svg",
        "experiment a.json -o a.json",
        "experiment -o experiment-1.json",
        "interview w.xlsx -o w.csv",
    ],
)
def test_no_output_is_a_file_that_the_command_is_about_to_keep(typed, command):
    book = openpyxl.Workbook()
    book.active.append(["a", "probability", "trials", "question"])
    book.active.append([1, 0.5, 100, "e (ninand interview 1)"])
    book.save("w.xlsx")
    before, (name, *arguments) = files(), command.split()
    run = typed(name, ["done"], *arguments, "--force")
    assert (run.status, "given twice" in run.err, files()) == (2, True, before)


@pytest.mark.parametrize("name", ["interview-1.csv", "experiment-1.json", "verify-1.checkpoint"])
def test_no_output_replaces_what_another_command_kept(ninand, name):
    shutil.copy(STORED / name, "kept.txt")
    before = files()
    run = ninand("count", 3, "-o", "kept.txt", "--force")
    assert (run.status, "no output replaces" in run.err, files()) == (2, True, before)


def test_no_output_replaces_a_transcript_in_parquet(ninand):
    pd.read_csv(STORED / "interview-2.csv").to_parquet("kept.parquet")
    before = files()
    run = ninand("table", "counts", 3, "-o", "kept.parquet", "--force")
    assert (run.status, "saved interview" in run.err, files()) == (2, True, before)
    pd.DataFrame({"question": ["Why?"]}).to_parquet("other.parquet")
    Path("cut.parquet").write_bytes(Path("kept.parquet").read_bytes()[:50])
    for name in "other.parquet", "cut.parquet":
        assert ninand("table", "counts", 3, "-o", name, "--force").status == 0


def test_of_many_saves_at_once_one_keeps_the_name_and_none_is_lost(tmp_path):
    def save(number):
        kept = KeptFile(path, "log")
        kept.read()
        together.wait()
        with suppress(ns.InputError):
            kept.write(b"%d" % number)

    for attempt in range(20):
        (folder := tmp_path / str(attempt)).mkdir()
        (path := folder / "log.json").write_text("start")
        together = Barrier(8)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(save, range(8)))
        assert sorted(contents(folder).values()) == list("01234567")


@pytest.mark.parametrize(("then", "nights"), [("2 x7\n", 7), ("", 0)])
def test_two_sittings_on_one_log_lose_nothing(ninand, monkeypatch, then, nights):
    def meanwhile():
        other = ns.Experiment.load("log.json")
        other.observe(["blim"], 5)
        other.save("log.json", force=True)
        return then

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=meanwhile, isatty=bool))
    run = ninand("experiment", "log.json")
    assert (run.status, "log-2.json" in run.err, "Nothing is lost" in run.err) == (2, True, False)
    theirs, ours = (ns.Experiment.load(name).observed for name in ("log.json", "log-2.json"))
    assert (list(theirs), sum(cases for _, cases in ours.values())) == ([("blim",)], nights)


def test_two_interviews_on_one_transcript_lose_nothing(tmp_path):
    first = ns.Transcript.start(tmp_path / "a.csv", "e", ns.Interview(["a", "b"]))
    second = ns.Transcript.resume(first.path)
    first.interview.tell(["a"], 0.25)
    second.interview.tell(["b"], 0.75)
    first.save()
    with pytest.raises(ns.InputError, match=r"saved whole in .*a-2\.csv"):
        second.save()
    for name, transcript in ("a.csv", first), ("a-2.csv", second):
        assert ns.Transcript.resume(tmp_path / name).interview.turns == transcript.interview.turns
