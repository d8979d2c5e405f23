"""Whether the network's lead grows with the text, as the paper had a hundred times ours."""

from collections.abc import Sequence

from wordorder.experiments.nishida.accuracy import vector_gap
from wordorder.experiments.nishida.methods import POINTER, Method
from wordorder.experiments.nishida.study import VectorStudy, needs_vectors
from wordorder.experiments.nishida.tables import TEST_NAMES, describe_seeds, describe_vectors
from wordorder.experiments.report.figures import (
    GREY,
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
def plot_lead_by_text(study: VectorStudy, rivals: Sequence[Method]) -> None:
    """Pointer's accuracy minus each rival's, by the amount of text that both learn from."""
    parts = [study.on_part(study.profile.smaller_text**power) for power in (2, 1, 0)]
    tokens, points = [part.text_report()["tokens"] for part in parts], list[Point]()
    figure = new_figure()
    for panel, (test, name) in zip(figure.subplots(1, 2), TEST_NAMES.items(), strict=True):
        for rival in rivals:
            gaps = [vector_gap(part, POINTER, rival, test) for part in parts]
            plot_with_band(panel, tokens, gaps, label=f"Over {rival.name}", **look(rival.name))
            points += (
                {"test": test, "rival": rival.name, "tokens": n, **with_interval("lead", gap)}
                for n, gap in zip(tokens, gaps, strict=True)
            )
        panel.axhline(0, color=GREY, lw=1)
        tidy(
            panel,
            title=name,
            xlabel="Tokens of text",
            ylabel="Pointer's lead, points",
            xscale="log",
        )
    legend_above(figure, len(rivals))
    show(
        figure,
        "lead-by-text",
        points,
        alt="Pointer's lead in tagging and in analogies against the amount of text.",
        caption=f"{describe_vectors(study, [*TEST_NAMES])} {describe_seeds(study)}",
    )
