import os
import re
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from xml.etree import ElementTree

import matplotlib
import pytest

import ninand_sym as ns
from tests import oracles

NAMES = ["A B", "A_B", "50%_x", "a&b", "<x>", "$y$", "\\alpha", "日本"]


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("pci", [None, "matrix", "graph"])
def test_names_stay_the_same_text_in_svg(pci):
    tree = ns.Trees([*NAMES, "a\0b"]).sample(rng=0)
    assert {*NAMES, r'"a\u0000b"'} <= set(texts(ns.draw(tree, pci=pci).svg()))


def test_a_models_picture_has_the_papers_numbers(paper_model):
    svg = paper_model._repr_svg_()
    shown = {"udm", "rif", "0.85", "success 0.595", "failure 0.081"}
    assert shown | {"P(effect | all active) = 0.919"} <= set(texts(svg))
    assert svg == paper_model._repr_svg_()


@pytest.mark.parametrize("seed", range(3))
def test_each_link_between_gates_is_negated(seed):
    tree = ns.Trees(9).sample(rng=seed)
    assert len(re.findall('id="negation', tree._repr_svg_())) == tree.shape.gates - 1


@pytest.mark.parametrize("name", ["c{}", "long-term exposure to factor {}"])
@pytest.mark.parametrize("n", [1, 3, 20])
def test_causes_stand_on_top_and_apart(name, n):
    tree = ns.Trees([name.format(i) for i in range(n)]).sample(rng=0)
    labels = ns.draw(tree).axes[0].texts
    causes = [each for each in labels if each.get_text() in tree.causes]
    others = [each for each in labels if each not in causes and each.get_text()]
    assert min(each.get_position()[1] for each in causes) > max(
        each.get_position()[1] for each in others
    )
    for left, right in pairwise(causes):
        assert left.get_rotation() or left.get_window_extent().x1 < right.get_window_extent().x0


def test_pictures_name_gates_as_the_text_does(paper_model):
    tree = ns.Trees(12).sample(rng=0)
    gates = sorted(re.findall("rif|udm", str(tree)))
    assert sorted(x for x in texts(tree._repr_svg_()) if x in ("rif", "udm")) == gates
    assert sorted(re.findall(r"\[gate\].*\{(\w+)\}", tree.to_tikz())) == gates
    network = ns.Network([paper_model, *(ns.Node(x, [0.5, 0.5]) for x in paper_model.causes)])
    for picture in ns.draw(tree, pci="matrix"), ns.draw(tree, pci="graph"), ns.draw(network):
        legend = [each.get_text() for each in picture.axes[0].get_legend().get_texts()]
        assert all(text.startswith(("rif", "udm")) for text in legend)


def test_an_invalid_pci_is_drawn_too():
    pci = ns.Pci(["a", "b", "c", "d"], [("a", "b"), ("b", "c"), ("c", "d")])
    assert texts(pci._repr_svg_()).count("udm") == 6


@pytest.mark.parametrize(
    ("ending", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("PDF", b"%PDF")]
)
def test_saving(paper_model, tmp_path, ending, start):
    ns.draw(paper_model).save(path := tmp_path / f"tree.{ending}")
    assert path.read_bytes().startswith(start)


def test_large_trees_fall_back_to_text_or_are_refused():
    tree = ns.Tree.parse(oracles.chain_text(1001))
    assert tree._repr_svg_() is None
    with pytest.raises(ns.InputError, match="at most 200"):
        ns.draw(tree)


def test_a_letter_that_the_font_lacks_is_never_a_silent_box(tmp_path):
    with pytest.raises(ns.InputError, match="no '日': write an SVG"):
        ns.draw(ns.Tree.parse("日本")).save(tmp_path / "tree.png")
    assert not list(tmp_path.iterdir())


def test_threads_draw_the_same_pictures_and_change_no_settings():
    def svg(seed):
        return ns.draw(ns.Trees(["日本", "b", "c", "d"]).sample(rng=seed)).svg()

    alone = list(map(svg, range(12)))
    settings, filters = matplotlib.rcParams.copy(), warnings.filters.copy()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(svg, range(12))) == alone
    assert dict.__eq__(matplotlib.rcParams, settings)  # a plain look would choose a backend
    assert warnings.filters == filters


def test_a_setting_made_while_a_picture_renders_is_kept():
    picture = ns.draw(ns.Tree.parse("a"))
    picture.canvas.mpl_connect("draw_event", lambda _: matplotlib.rc("lines", linewidth=7))
    with matplotlib.rc_context():
        picture.svg()
        assert matplotlib.rcParams["lines.linewidth"] == 7


def test_the_command_draws_under_a_backend_that_is_not_installed(tmp_path):
    command = [sys.executable, "-m", "ninand_sym", "draw", "a", "-o", tmp_path / "a.svg"]
    subprocess.run(command, env=os.environ | {"MPLBACKEND": "a-notebooks-own"}, check=True)
    assert "a" in texts((tmp_path / "a.svg").read_text())
