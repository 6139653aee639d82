"""The notes of a report: in sentences, what the tree and its probabilities do not show."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

from ninand_sym.acquire.answers import SIGNIFICANCE, Active, Answers, spell, spell_some
from ninand_sym.acquire.goodness import p_value
from ninand_sym.acquire.joints import relaxations
from ninand_sym.acquire.likelihood import Likeliest
from ninand_sym.acquire.methods import Solution
from ninand_sym.acquire.report import RunnerUp
from ninand_sym.acquire.sequential import Round
from ninand_sym.errors import option, some_of
from ninand_sym.files.write.numbers import readable
from ninand_sym.model.model import Model
from ninand_sym.model.variables import Joint
from ninand_sym.trees.causes import quote

_MOST_NAMED = 10
_MOST_JOININGS = 3  # that a report tries, to say why no tree fits
_SHOWN_AHEAD = 0.05  # in log-likelihood: a runner-up that is less ahead is printed as 0.0


def misfit_notes(answers: Answers, searched: Likeliest | None) -> Iterator[str]:
    """That the test of fit fails and, if all trees were `searched`, which causes act jointly."""
    subject = "The tree fails" if searched is None else "No tree was found that fits"
    yield f"{subject} these answers (goodness of fit: p < {SIGNIFICANCE})."
    if answers.exact:
        yield f"A CPT is taken as exact: to allow it some error, give {option('trials')}."
    if searched is None or answers.contradictions:
        return
    groups, enough = [], False
    for problem, found in islice(relaxations(searched.problem, searched.best), _MOST_JOININGS):
        leak = problem.inputs[-1]
        joined = [each for each in problem.inputs if each[1:] or (each and each is leak)]
        groups = [[answers.causes[at] for at in each] for each in joined]
        if enough := p_value(found.tree, found.p, problem.sorted_objective) >= SIGNIFICANCE:
            break
    if groups:
        yield (
            f"{'The answers fit if' if enough else 'Much of the misfit goes if'} the causes "
            f"{spell_some(list(map(tuple, groups)))} act jointly"
            f"{' with the leak' * (joined == [leak])}: "
            f"identify gives such a model with {option('relax', 'relax=True')}."
        )


def state_notes(model: Model, unordered: Sequence[str]) -> Iterator[str]:
    """The inactive states that the search chose."""
    for name in unordered:
        inactive = spell([(name, model.variables[name].inactive)])[1:-1]
        yield f"The search took {inactive} to be inactive: {option('states')} sets another."


def search_notes(likeliest: Likeliest, runners_up: Sequence[RunnerUp]) -> Iterator[str]:
    """Why the tree that the search gives may not be the one that fits best."""
    if likeliest.search.unconfirmed:
        yield "The search's runs ended on different trees, so one that fits better may exist."
    if likeliest.simplified:
        yield "No tree is probable and no undermining shows, so this is the simplest tree."
    elif likeliest.overruled:
        yield "A tree that is more probable fits worse than noisy-OR or the paper's methods."
    elif any(behind < -_SHOWN_AHEAD for _, behind in runners_up):
        yield "A runner-up can fit better, but needs finer tuning, so it is less probable."


def choice_notes(method: str, solution: Solution) -> Iterator[str]:
    """Whether other trees are as good by the method's own measure, or may be better."""
    if ties := solution.ties:
        others = f"{ties:,} other trees are" if ties > 1 else "1 other tree is"
        others = f"At least {others}" if solution.likeliest else others
        yield f"{others} just as good, and the tie was broken by a fixed order."
    if method in ("pci", "se") and not solution.optimal:
        yield "The tree is not proven nearest, so a nearer one may exist."


def answer_notes(answers: Answers, baseline_assumed: bool) -> Iterator[str]:
    """What a reader should know of the answers themselves."""
    for active, *pair, _ in answers.contradictions[:_MOST_NAMED]:
        both = " and ".join(f"{readable(p, 4)} of {trials:,.0f} trials" for p, trials in pair)
        yield f"Two answers for {spell(active)} contradict each other: {both}."
    if (more := len(answers.contradictions) - _MOST_NAMED) > 0:
        yield f"So do answers for {more:,} more sets."
    yield from answers.notes
    if baseline_assumed:
        yield "No answer has no cause active, so the baseline is taken to be 0."
    elif answers.baseline is None:
        yield "No case has no cause active, so the baseline is inferred from the others."
    if answers.unanswered:
        yield f"Unanswered: {spell_some(answers.unanswered, 100)}."
    alone = answers.active[answers.active.sum(axis=1) == 1].any(axis=0)
    if names := list(compress(answers.causes, ~alone)):
        was, its = ("was", "it does") if len(names) == 1 else ("were", "each does")
        yield f"{_some(names)} {was} never seen alone, so what {its} alone is only inferred."


def leak_notes(model: Model, baseline: float | None) -> Iterator[str]:
    """Why the model has a leak."""
    if (leak := model.leak) is None or isinstance(model.probabilities[leak], Joint):
        return
    if baseline:
        yield f"The effect occurs with no cause active, so the cause {leak} was added."
    elif model.probability([]):
        yield f"No effect was seen with no cause active, but the cause {leak} explains the rest."
    else:
        yield f"The cause {leak}, always active at 0, was added so that a cause can only prevent."


def idle_notes(model: Model, irrelevant: Sequence[str]) -> Iterator[str]:
    """Which causes show no effect, and the tree of the others."""
    if irrelevant:
        shows, them = ("shows", "it") if len(irrelevant) == 1 else ("show", "them")
        others = [label for label in model.tree.causes if label not in irrelevant]
        rest = f": without {them} the tree is {model.tree.restrict(others)}" if others else ""
        yield f"{_some(irrelevant)} {shows} no effect beyond chance{rest}."


def pci_notes(
    witness: Active | None, changed: Sequence[Active], tied: Sequence[Active]
) -> Iterator[str]:
    """How the PCI technique got from the pairs to a tree."""
    if tied:
        yield f"Midway between their singles, so reinforcing: {spell_some(tied)}."
    if witness:
        a, b, c, d = witness
        yield (
            f"No tree has the elicited pci: among {spell(witness)}, just "
            f"{spell_some([(a, b), (b, c), (c, d)])} undermine."
        )
        yield f"The nearest tree changes {spell_some(changed, 100)}."


def round_notes(rounds: Sequence[Round], answers: Answers) -> Iterator[str]:
    """How sequential elimination ended."""
    if not rounds:
        return
    count = rounds[-1].count
    if count == 0:
        yield (
            f"No tree remains after round {len(rounds)}: try a higher {option('threshold')}. "
            "The tree shown is the nearest of those that entered that round."
        )
    elif count > 1:
        yield f"Several trees remain ({count:,}). The tree shown is the nearest of them."
    if tied := [str(number) for number, each in enumerate(rounds, 1) if each.cut_ties]:
        yield f"A bound fell among equally near trees in round {', '.join(tied)}."
    if unused := int((answers.active.sum(axis=1) > 1).sum()) - len(rounds):
        yield f"The rounds ended with {unused:,} of the answers not used."


def _some(names: Sequence[str]) -> str:
    """Some causes as the subject of a sentence."""
    return f"The cause{'s' * (len(names) > 1)} {some_of(list(map(quote, names)), _MOST_NAMED)}"
