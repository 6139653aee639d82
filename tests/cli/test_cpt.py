import csv
import json
from pathlib import Path

import pytest
from pgmpy.readwrite import XMLBIFReader

import ninand_sym as ns
from ninand_sym.files.read.sources import read_table
from tests import oracles

TREE = "rif(udm(c1,c3),c2)"
PAPER = [TREE, "--p", "c1=0.85", "--p", "c2=80%", "--p", "c3=7/10"]


def test_csv_has_a_column_per_cause_and_then_the_entry(ninand, paper_model):
    header, *rows = csv.reader(ninand("cpt", *PAPER, "--format", "csv").out.splitlines())
    assert header == ["c1", "c2", "c3", "probability"]
    assert [paper_model.cpt()[tuple(map(int, row[:3]))] for row in rows] == [
        float(row[3]) for row in rows
    ]
    assert ninand("cpt", TREE, "--format", "CSV").out.splitlines()[::6] == [
        "c1,c2,c3,formula",
        '1,0,1,"p_c1*p_c3"',
    ]


def test_a_leak_is_a_name_or_a_number(ninand):
    by_name = json.loads(ninand("cpt", *PAPER, "--leak", "c2", "--exact", "--format", "json").out)
    assert by_name[-1] == {"c1": 1, "c3": 1, "probability": "919/1000"}
    by_number = json.loads(ninand("cpt", *PAPER, "--leak", "0,2", "--format", "json").out)
    assert by_number[0] == {"c1": 0, "c2": 0, "c3": 0, "probability": 0.2}


def test_names_stay_text_in_a_spreadsheet_and_read_back(ninand):
    tree = ns.Tree("rif", ["=1+1", "-x", "a,b", "'@y", "a\rb"])
    assert (
        ninand("cpt", tree, *(f"--p={name}=0.5" for name in tree.causes), "-o", "t.csv").status == 0
    )
    with Path("t.csv").open(newline="") as file:
        assert not any(cell[0] in "=-@+" for cell in next(csv.reader(file)))
    assert list(read_table(Path("t.csv"), known=["probability"]).names) == [
        *(name.replace("\r", "\n") for name in tree.causes),
        "probability",
    ]


def test_one_row_of_40_causes(ninand):
    tree = ns.Tree("udm", oracles.names(40))
    assert ninand("cpt", tree, "--active", "c1, c40", "--active", "c7").out.endswith(
        "  p_c1*p_c7*p_c40\n"
    )
    assert ninand("cpt", tree, "--all-active").out.count("p_") == 40
    assert "2^40 rows" in ninand("cpt", tree).err


def test_steps_as_json(ninand):
    found = json.loads(ninand("cpt", *PAPER, "--steps", "--exact", "--format", "json").out)
    assert [step["failure"] for step in found["steps"]] == ["81/200", "81/1000"]


def test_a_saved_model_stands_in_for_the_tree(ninand, paper_model):
    assert ninand("cpt", *PAPER, "--save", "m.json").status == 0
    assert ns.Model.load("m.json") == paper_model
    assert ninand("cpt", "m.json") == ninand("cpt", *PAPER)
    assert ninand("cpt", "m.json", "--p", "c2=1", "--all-active").out.endswith(" 1\n")
    assert ninand("draw", "m.json", "-o", "m.svg").status == 0
    assert "0.081" in Path("m.svg").read_text()


def test_a_network_file_says_which_priors_are_defaults(ninand):
    options = ["--effect", "ill", "--states", "ill=no,yes", "--prior", "c2=10%"]
    run = ninand("cpt", *PAPER, *options, "-o", "net.xmlbif")
    assert run.err == "These causes have the default prior of 0.5 (see --prior): c1, c3\n"
    network = XMLBIFReader("net.xmlbif").get_model()
    assert network.get_cpds("ill").get_value(ill="yes", c1="true", c2="false", c3="true") == 0.595
    assert network.get_cpds("c2").values[1] == 0.1


def test_writing_xdsl_says_that_pyagrum_misreads_it(ninand):
    run = ninand("cpt", *PAPER, "-o", "net.xdsl")
    assert (run.status, "pyAgrum misreads XDSL" in run.err) == (0, True)


@pytest.mark.parametrize(
    "arguments", ["cpt m.txt -o m.txt", "cpt m.json --p c1=1 --save m.json", "draw m.svg -o m.svg"]
)
def test_no_output_replaces_the_model(ninand, paper_model, arguments):
    paper_model.save(file := arguments.split()[1])
    assert ninand(*arguments.split(), "--force").status == 2
    assert ns.Model.load(file) == paper_model


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cpt rif(a,b) --p a=0.5", "the cause b has no probability"),
        ("cpt a --p a=85", "the probability of 'a': '85' is more than 1"),
        ("cpt a --p a=nan", "the probability of 'a'"),
        ("cpt a --p a=-1", "the probability of 'a'"),
        ("cpt a --p a=1e-999999999", "the probability of 'a'"),
        ("cpt a --leak 1e999999999", "--leak"),
        ('cpt a --p a=0.5 --p "a"=0.6', "gives 'a' twice"),
        ("cpt a --p z=0.5", "'z' is not one of"),
        ("cpt a --p 0.5", "needs NAME=VALUE"),
        ("cpt a --p a=0.5 --p a=0.6", "gives 'a' twice"),
        ("cpt rif(a,b) --p a=0.5,b=0.6", "repeat --p"),
        ("cpt a --leak z", "the leak 'z' is not one of"),
        ("cpt Probability --p Probability=1 -o t.csv", "named like a column"),
        ("cpt e --p e=1 -o t.bif", "e has the effect's name"),
        ("cpt a -o t.bif", "needs each cause's probability"),
        ("cpt a --p a=1 -o t.net", "does not end in"),
        ("cpt a --p a=1 --prior a=1", "--prior goes only with a network file"),
        ("cpt a --p a=1 --expand", "not for a model"),
        ("cpt a --p a=1 --save m", "should end in .json"),
        ("cpt missing.json", "cannot read the model missing.json"),
        ("draw a -o t.gif", "does not end in .svg, .png, .pdf or .tex"),
        ("draw a --pci ring -o t.svg", "matrix or graph"),
        ("table forests 3", "must be trees, shapes"),
        ("table trees -3", "at least 1"),
        ("table trees 3 --format parquet", "needs a file"),
        ("table trees 3 --format bfile", "--format must be"),
        ("table trees 3 -o t.csv --format json", "disagrees"),
        ("table formulas 9 -o t.csv", "13,126,565,888 rows"),
    ],
)
def test_bad_input_writes_nothing(ninand, arguments, message):
    run = ninand(*arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert not list(Path().iterdir())
