"""An error that can be mended says how, with an option that its reader has."""

import ast
import inspect
import re
import shlex
from pathlib import Path

import openpyxl
import pytest

import ninand_sym as ns
from tests.conftest import flags_by_command, flags_in, stray_flags

SOURCE = Path(ns.__file__).parent
MODEL = ns.Model(ns.Tree.parse("udm(smoke, cold)"), {"smoke": 0.5, "cold": 0.2}, effect="cough")
WIDE = ns.Tree("rif", ns.Trees(30).causes)
PAIR = {"a": 0.8, "b": 0.5, ("a", "b"): 0.4}


@pytest.fixture
def files(ninand):
    Path("answers.csv").write_text("smoke,cold,probability\n0,0,0.1\n1,0,0.8\n0,1,0.5\n1,1,0.4\n")
    Path("unused.csv").write_text("smoke,cold,probability\n1,0,0.8\n")
    Path("hugin.net").write_text("net { }\n")
    MODEL.save("model.json")
    ns.write_network(MODEL, "net.json")
    ns.write_network(MODEL, "net.bif")
    sheets = {
        "numbers": [["cause", "probability"], ["a", 0.5], ["b", 0.25]],
        "pairs": [["first", "second", "interaction"], ["a", "b", "udm"]],
        "talk": [
            ["a", "probability", "trials", "question"],
            [1, 0.5, 100, "e (ninand interview 1)"],
        ],
    }
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")


SLIPS = {
    "count 3 -o results/x.txt": "make the folder",
    "count 3 --format yaml": "--format must be text, json",
    "trees 3 --name a,b,c": "repeat --name for each",
    "trees 300": "without --sample, the number of causes must be at most 200",
    "trees 3 --sample 1 --seed -1": "--seed must be a seed of 0 or more, not -1",
    "cpt rif(smoke,b) --p Smoke=1 --p b=1": "(did you mean 'smoke'?)",
    "cpt rif(a,b) --p a=1": "give --p b=P, or --symbol b",
    "draw rif(a,b) --p a=1 -o x.svg": "give --p b=P\n",
    "cpt rif(a,b) --sheet one": "--sheet goes only with --probabilities",
    "cpt answers.csv": "goes in --probabilities",
    "cpt model.jsn": "cannot read the model model.jsn: No such file",
    "cpt net.bif": "use ninand infer",
    "cpt net.json": "ninand infer, compress and draw read it",
    "cpt model.json --states smoke=0,1 -o x.xdsl": "or end the file in .bif or .xmlbif",
    "cpt model.json --at-least ture": "(did you mean 'true'?)",
    f"cpt {WIDE}": "ninand cpt gives with --active",
    f"cpt {WIDE} --all-active --expand": "drop --expand",
    "infer model.json": "make a network of it with ninand cpt FILE -o network.bif",
    "infer hugin.net": "read from BIF, XMLBIF, XDSL or our JSON",
    "infer net.bif -e smoke=true,cold=true": "--evidence takes one NAME=STATE",
    "compress net.bif --tolerance 5": "--tolerance must be from 0 to 1",
    "table trees 3 --levels 3": "--levels is only for the formulas table",
    "questionnaire dose b --states Dose=x,y": "(did you mean 'dose'?)",
    "identify answers.csv --causes smoke,cld": "(did you mean 'cold'?)",
    "identify answers.csv --method pci": "use --method likelihood",
    "identify answers.csv --threshold 0.1": "only with --method se-threshold",
    "identify answers.csv --tree noisyor": "--tree must be a tree such as rif(a,b), noisy-or",
    "identify answers.csv --tree rif(Smoke,cold)": "(did you mean 'smoke'?)",
    "identify unused.csv": "leave it out with --causes",
    "interview": "give --effect and --causes",
    "simulate --low 0.9 --high 0.5": "--low is 0.9, which is above --high",
    "simulate --methods dn,es": "--methods must be dn, se",
    "experiment --n 20": "--n must be at most 7",
    "learn 3/4 1/4 --prior book.xlsx": "save the grid as a file of its own",
}


def test_a_slip_in_a_command_is_told_its_remedy(typed, files):
    for line, remedy in SLIPS.items():
        command, *arguments = shlex.split(line)
        run = typed(command, [], *arguments)
        assert (run.status, remedy in run.err) == (2, True), (line, run.err)


@pytest.mark.parametrize(
    ("line", "sheet"),
    [
        ("cpt rif(a,b) --probabilities book.xlsx", "numbers"),
        ("draw rif(a,b) --probabilities book.xlsx -o x.tex", "numbers"),
        ("trees 2 --where book.xlsx", "pairs"),
        ("interview book.xlsx", "talk"),
    ],
)
def test_a_command_that_asks_for_a_sheet_takes_one(typed, files, line, sheet):
    command, *arguments = line.split()
    assert "choose one with --sheet" in typed(command, [], *arguments).err
    assert typed(command, [], *arguments, "--sheet", sheet).status == 0


@pytest.mark.parametrize(
    ("function", "arguments", "options", "remedy"),
    [
        (ns.identify, [PAIR], {"trials": 0}, "trials= must be at least 1"),
        (ns.identify, [PAIR], {"bounds": [1]}, "bounds= goes only with method='se-bounded'"),
        (ns.identify, [PAIR | {(): 0.1}, "se"], {}, "use method='likelihood'"),
        (ns.simulate, [3], {"rng": -1}, "rng= must be a seed of 0 or more or a NumPy"),
        (ns.simulate, [3], {"probabilities": (0, 50)}, "high end of probabilities= must"),
        (ns.lookup_table, ["Trees", 3], {"expand": True}, "expand= is only for the formulas"),
        (ns.cpt_table, [WIDE], {}, "one row, which active= gives"),
        (ns.formulas, [WIDE], {}, "formula gives one entry"),
        (ns.formula, [WIDE], {"expand": True}, "drop expand=True"),
        (ns.draw, ["rif(a,b)"], {}, "Tree.parse reads a tree from text"),
        (ns.Network, ["net.bif"], {}, "use Network.read('net.bif')"),
        (ns.Model.from_dict, [{"format": "ninand-sym network"}], {}, "Network.read reads it"),
        (MODEL.probability, [["Smoke"]], {}, "(did you mean 'smoke'?)"),
    ],
)
def test_a_slip_in_python_is_told_a_keyword_of_its_function(function, arguments, options, remedy):
    with pytest.raises(ns.InputError, match=re.escape(remedy)) as caught:
        function(*arguments, **options)
    assert "--" not in str(caught.value)
    assert {*re.findall(r"(\w+)=", str(caught.value))} <= {*inspect.signature(function).parameters}


def keywords():
    public = [getattr(ns, name) for name in ns.__all__]
    methods = (x for each in public if inspect.isclass(each) for _, x in inspect.getmembers(each))
    functions = filter(inspect.isfunction, [*public, *methods])
    return {name for each in functions for name in inspect.signature(each).parameters}


def test_every_option_that_the_source_names_exists():
    flags, known, strays = set().union(*flags_by_command().values()), keywords(), set()
    flags.add("--version")
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Constant(str(text)):
                    strays |= flags_in(text) - flags
                case ast.Call(ast.Name("option" | "setting"), [ast.Constant(text), *_]):
                    name = text.split()[0]
                    if name not in known and f"--{name.replace('_', '-')}" not in flags:
                        strays.add(name)
    assert not strays


def test_the_flag_of_another_command_is_noticed():
    assert stray_flags("give --relax or --trials", ["interview"]) == {"--relax"}
    assert not stray_flags("use ninand identify --relax", ["interview"])
