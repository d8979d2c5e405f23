"""What the penalty and the encoder do to the vectors."""

from wordorder.experiments.nishida.accuracy import accuracy
from wordorder.experiments.nishida.evidence import beat
from wordorder.experiments.nishida.methods import LSTM_ENCODER, SGNS, UNRETROFITTED, with_penalty
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import TEST_NAMES, describe_seeds, describe_vectors
from wordorder.experiments.report.claims import Claim
from wordorder.experiments.report.figures import (
    COLOURS,
    Point,
    legend_above,
    look,
    new_figure,
    plot_with_band,
    show,
    tidy,
    with_interval,
)


@needs_vectors
def plot_penalty_sweep(study: VectorStudy) -> None:
    """Accuracy on both tests by the weight of the penalty."""
    weights, figure = study.profile.penalties, new_figure()
    places, points = range(len(weights)), list[Point]()
    sweep = list(map(with_penalty, weights))
    for panel, (test, name) in zip(figure.subplots(1, 2), TEST_NAMES.items(), strict=True):
        scores = {m: accuracy(study, m, test) for m in (*sweep, SGNS, UNRETROFITTED)}
        curve = [scores[method] for method in sweep]
        plot_with_band(panel, places, curve, label="Pointer, from SGNS", **look("Pointer"))
        for method, style, like in ((SGNS, "--", "SGNS"), (UNRETROFITTED, ":", "Pointer")):
            panel.axhline(scores[method].value, ls=style, color=COLOURS[like], label=method.name)
        points += (
            {"text": study.text.name, "method": m.name, "test": test}
            | with_interval("accuracy", score)
            for m, score in scores.items()
        )
        tidy(panel, title=name, xlabel="Weight of the penalty", ylabel="Accuracy (%)")
        panel.set_xticks(places, [f"{weight:g}" for weight in weights])
    legend_above(figure, 3)
    show(
        figure,
        "penalty-sweep",
        points,
        alt="Tagging and analogy accuracy against the weight of the penalty, with level lines for "
        "SGNS and for the network without retrofitting.",
        caption=f"{describe_vectors(study, [*TEST_NAMES])} {describe_seeds(study)}",
    )


def claims(study: VectorStudy) -> list[Claim]:
    evidence = [beat(study.smaller, t, [UNRETROFITTED], [LSTM_ENCODER])[0] for t in TEST_NAMES]
    return [Claim("N7", "An LSTM encoder harms the vectors", "penalty", evidence)]
