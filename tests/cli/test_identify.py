import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest

import ninand_sym as ns

P = {"=1+1": 0.85, "b": 0.8, "high BP": 0.7, "x,y": 0.6}
MODEL = ns.Model(ns.Tree.parse('rif(udm("=1+1", "high BP"), b, "x,y")'), P)
SYNERGY = "a,b,probability\n1,0,0.05\n0,1,0.05\n1,1,0.9\n"


def identified(ninand, *arguments):
    run = ninand("identify", *arguments, "--format", "json")
    assert (run.status, run.err) == (0, "")
    return json.loads(run.out)


@pytest.mark.parametrize("method", ["likelihood", "pci", "se", "se-threshold", "se-bounded"])
def test_a_questionnaire_is_filled_in_and_read_back(ninand, method):
    ninand("questionnaire", "=1+1,b", "high BP", '"x,y"', "--method", method, "-o", "q.csv")
    header, *rows = csv.reader(Path("q.csv").read_text("utf-8").splitlines())
    assert rows[0] == ["0", "0", "0", "0", ""]
    assert "no question has an answer" in ninand("identify", "q.csv").err
    for row in rows:
        row[-1] = MODEL.predict([list(map(int, row[:-1]))])[0]
    with Path("q.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    found = identified(ninand, "q.csv", "--method", method)
    assert (found["tree"], found["leak"], found["fits"]) == (str(MODEL.tree), None, True)
    assert found["probabilities"] == pytest.approx(P)
    assert not found["baseline_assumed"]
    text = ninand("identify", "q.csv", "--method", method).out
    assert text.startswith(f"Tree: {MODEL.tree}\nFit: passes")
    assert ("survivors" in text) == method.startswith("se-")


def test_it_reads_a_leaky_cpt_and_its_json_is_a_model(ninand):
    leaky = ns.Model(MODEL.tree, P, leak="high BP")
    leaky.save("true.json")
    ninand("cpt", "true.json", "-o", "cpt.csv")
    run = ninand("identify", "cpt.csv", "-o", "found.json")
    assert (run.status, run.out) == (0, "")
    assert "the cause leak was added" in run.err
    assert ns.Model.load("found.json").cpt() == pytest.approx(leaky.cpt())
    assert ninand("cpt", "found.json").status == 0
    assert ninand("draw", "found.json", "-o", "tree.svg").status == 0


def test_it_writes_the_picture_the_cpt_and_the_network(ninand):
    Path("a.csv").write_text("a,b,probability\n1,0,0.5\n0,1,0.8\n1,1,0.4\n")
    run = ninand("identify", "a.csv", "-o", "t.svg", "-o", "cpt.csv", "-o", "net.bif")
    assert run.out.startswith("Tree: udm(a,b)")
    assert "<svg" in Path("t.svg").read_text("utf-8")
    assert "probability ( e | a, b )" in Path("net.bif").read_text("utf-8")
    assert ns.read_answers("cpt.csv").probabilities == pytest.approx([0, 0.8, 0.5, 0.4])


def test_weights_and_states_serve_the_file_and_the_network(ninand):
    Path("a.csv").write_text("sex,effect,w\nM,ill,30\nM,well,6\nF,ill,12\nF,well,24\n")
    states = ["--states", "sex=F,M", "--states", "effect=well,ill"]
    found = identified(ninand, "a.csv", "--weight", "w", *states)
    assert [row["given"] for row in found["rows"]] == [12 / 36, 30 / 36]
    assert ninand("identify", "a.csv", "--weight", "w", *states, "-o", "n.bif").status == 0
    assert "{ well, ill }" in Path("n.bif").read_text()
    Path("b.csv").write_text(SYNERGY)
    assert ninand("identify", "b.csv", "--states", "e=no,yes", "-o", "m.bif").status == 0


def test_a_misfit_shows_the_worst_rows(ninand):
    Path("a.csv").write_text(SYNERGY)
    found = identified(ninand, "a.csv")
    assert (found["fits"], found["confidence"], found["baseline_assumed"]) == (False, None, True)
    assert "worst rows" in ninand("identify", "a.csv").out
    assert identified(ninand, "a.csv", "--trials", 1)["fits"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.csv", "--force"], "given twice"),
        (["-o", "t.svg", "-o", "t.doc"], "does not end in"),
        (["-o", "r.json", "-o", "n.bif", "--prior", "z=1"], "'z' is not one of the causes"),
        (["--prior", "a=1"], "only with a network file"),
        (["--method", "se-bounded", "--bounds", "4,x"], "whole numbers"),
        (["--causes", "a,z"], "no column 'z'"),
        (["--trials", "0"], "at least 1"),
    ],
)
def test_bad_options_leave_the_folder_as_it_was(ninand, arguments, message):
    Path("a.csv").write_text(SYNERGY)
    run = ninand("identify", "a.csv", *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.csv", SYNERGY)]


def test_a_questionnaire_that_could_not_be_read_back_is_refused(ninand):
    assert "would not read back" in ninand("questionnaire", "a", "Trials").err
    assert "limit" in ninand("questionnaire", *"abcdefghi", "--method", "se-bounded").err


def test_a_given_tree_and_joint_causes(ninand):
    Path("a.csv").write_text(SYNERGY)
    assert identified(ninand, "a.csv", "--tree", "udm(a,b)")["tree"] == "udm(a,b)"
    assert identified(ninand, "a.csv", "--tree", "noisy-or")["tree"] == "rif(a,b)"
    assert identified(ninand, "a.csv", "--relax")["fits"]
    assert ninand("identify", "a.csv", "--format", "tabular").out.startswith(r"\begin{tabular}")


def test_a_network_takes_its_priors_and_names_from_the_cases(ninand):
    from pgmpy.readwrite import BIFReader

    rows = ["none,no,none,4", "low,no,mild,3", "high,yes,severe,2", "low,yes,none,1"]
    Path("a.csv").write_text("\n".join(["dose,smoker,pain,count", *rows]))
    run = ninand("identify", "a.csv", "--effect", "pain", "--prior", "smoker=5%", "-o", "n.bif")
    assert (run.status, run.err) == (0, "")
    network = BIFReader("n.bif").get_model()
    assert network.get_cpds("dose").values == pytest.approx([0.4, 0.4, 0.2])
    assert network.get_cpds("smoker").values == pytest.approx([0.95, 0.05])
    assert network.get_cpds("pain").state_names["pain"] == ["none", "mild", "severe"]
    assert "use ninand compress n.bif" in ninand("identify", "n.bif").err


def test_several_files_are_several_experts(ninand):
    Path("north.csv").write_text(SYNERGY)
    Path("south.csv").write_text(SYNERGY.replace("0.9", "0.1"))
    assert "{a, b}: north 0.9 and south 0.1" in ninand("identify", "north.csv", "south.csv").out


def test_the_html_report_stands_alone_and_keeps_text_as_text(ninand):
    name, tags, texts = "<script>x</script>&amp;", [], []
    Path("a.csv").write_text(f"{name},b,<i>ill\n1,0,0.5\n0,1,0.8\n1,1,0.4\n")
    assert ninand("identify", "a.csv", "--effect", "<i>ill", "-o", "r.html").status == 0
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(Path("r.html").read_text("utf-8"))
    assert {tag for tag, _ in tags} & {"svg", "script", "i", "link", "img"} == {"svg"}
    links = [x for _, own in tags for key, x in own.items() if key.endswith(("href", "src"))]
    assert all(link.startswith("#") for link in links)
    assert {"The causes of <i>ill", "95% interval", "Fit", f'"{name}"'} <= set(texts)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_graded_questionnaire_reads_back_with_its_own_orders(ninand, ending):
    site = ns.Variable("site", ["leg", "back", "-arm"])
    true = ns.Model(
        ns.Tree.parse("udm(a, site)"),
        {"site": {"back": [0.6, 0.3, 0.1], "-arm": [0.2, 0.3, 0.5]}, "a": [0.4, 0.4, 0.2]},
        effect=ns.Variable("=skin", ["pale", "red", "blue"]),
        variables=[site],
    )
    states = ["--states", "site=leg,back,-arm", "--states", "=skin=pale,red,blue"]
    ninand("questionnaire", "a,site", "--effect", "=skin", *states, "-o", f"q.{ending}")
    frame = pd.read_excel("q.xlsx", engine="openpyxl") if ending == "xlsx" else pd.read_csv("q.csv")
    frame["site"] = frame.site.str.removeprefix("'" if ending == "csv" else "")
    assert frame.question.tolist()[2:] == [
        f"With {causes} present, what is the probability of each level of =skin?"
        for causes in ("only site = back", "only site = -arm", "a and site = -arm")
    ]
    frame.iloc[:, 3:] = [true.distribution(row) for row in frame[["a", "site"]].to_dict("records")]
    frame.iloc[[1, 2, 3, 4, 0]].to_csv("filled.csv", index=False)
    model = ns.Model.from_dict(identified(ninand, "filled.csv"))
    assert (model.effect, model.variables) == (true.effect, true.variables)
    assert model.distributions() == pytest.approx(true.distributions())


def test_a_questionnaire_names_its_effect():
    frame = ns.questionnaire(["a"], effect="lung cancer").to_arrow().read_pandas()
    assert frame.question[1] == "With a present, what is the probability of lung cancer?"
    assert ns.identify(frame.assign(probability=[0, 0.5])).model.effect.name == "lung cancer"
