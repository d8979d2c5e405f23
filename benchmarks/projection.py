"""The work of the paper profile, divided by the rates that were measured."""

from collections.abc import Mapping
from pathlib import Path

from wordorder.embeddings.settings import PAPER_METHODS
from wordorder.experiments import TASK_NAMES
from wordorder.experiments.runs import scores
from wordorder.lm.lstm.settings import PAPER
from wordorder.syntax.settings import SyntaxSettings

EXTRA_SENTENCES, WIKIPEDIA_WORDS = 900_000, 1.2e9


def work() -> dict[str, dict[str, float]]:
    """For each part of the profile, how much it has of each kind of work."""
    theirs = scores.read_scores(Path(scores.__file__).with_name("published.csv"))
    train = {s.metric: s.value for s in theirs if s.split == "train"}
    tokens = {"words": train["tokens"] + train["sentences"]}
    tokens["bnps"] = tokens["words"] + 2 * train["base_nps"]
    with_extra = 1 + EXTRA_SENTENCES / train["sentences"]

    def sweeps(model: str) -> dict[str, float]:
        beams = dict.fromkeys(TASK_NAMES, 0)
        for s in theirs:
            if s.table in ("schmaltz-1", "schmaltz-2") and s.system.startswith(model):
                beam = s.system.removeprefix(f"{model}-").split()[0].removesuffix("+GW")
                beams[s.task] += s.sentences * int(beam)
        return {f"{model} beams, {task}": size for task, size in beams.items()}

    def lstms(times: float) -> dict[str, float]:
        return {f"LSTM tokens, {t}": times * PAPER.schedule.epochs * n for t, n in tokens.items()}

    def vectors(*names: str) -> dict[str, float]:
        return {f"{name} words": PAPER_METHODS[name].epochs * WIKIPEDIA_WORDS for name in names}

    return {
        "Training both n-gram models": {"NGram tokens": sum(tokens.values())},
        "Their cells of Tables 1 and 2": sweeps("NGram"),
        "Training one linearizer": {
            "linearizer trees": SyntaxSettings().passes * train["sentences"]
        },
        "Training both LSTMs": lstms(1),
        "Training both with Gigaword": lstms(with_extra),
        "The LSTMs' cells of Tables 1 and 2": sweeps("LSTM"),
        "SGNS, SSG and CWindow on Wikipedia": vectors("sgns", "ssg", "cwindow"),
        "The pointer network and LSTM-LM, one pass over Wikipedia": dict.fromkeys(
            ("pointer words", "lstm words"), WIKIPEDIA_WORDS
        ),
    }


def projected(amounts: Mapping[str, float], rates: Mapping[str, float]) -> str:
    if not amounts.keys() <= rates.keys():
        return "–"
    seconds = sum(amount / rates[kind] for kind, amount in amounts.items())
    units = {"days": 86_400, "hours": 3_600, "minutes": 60}
    unit, size = next(((u, n) for u, n in units.items() if seconds >= 2 * n), ("seconds", 1))
    return f"{float(f'{seconds / size:.2g}'):,.0f} {unit}"
