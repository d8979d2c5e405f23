"""The notebooks' tables. They read the same in Jupyter, on Colab and in the book."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from tabulate import tabulate

from wordorder.experiments.report.origins import note_on
from wordorder.experiments.runs.scores import Score, published
from wordorder.text.escaping import as_plain_html

#: A row's labels, then its cells. None leaves a cell blank.
Rows = Mapping[tuple[str, ...], Sequence[Score | None]]
#: Whose figure stands beside ours, by how the table's name begins.
SOURCES = {"schmaltz": "PTB", "nishida": "Paper", "original": "ZGen"}


@dataclass(frozen=True)
class Table:
    """Our scores, with any interval, and the paper's figure for the same cell under each."""

    caption: str
    headings: Sequence[str]
    rows: Rows
    origins: Mapping[Score, str] = field(default_factory=dict)  # each cell's mark

    @property
    def scores(self) -> list[Score]:
        return [score for cells in self.rows.values() for score in cells if score]

    def _repr_html_(self) -> str:
        labels = len(next(iter(self.rows), ()))
        head = [_tag("th", escape(h), n >= labels) for n, h in enumerate(self.headings)]
        body = [
            [
                *(_tag("th", escape(label)) for label in row),
                *(_cell(c, self._mark(c)) for c in cells),
            ]
            for row, cells in self.rows.items()
        ]
        return _html(self.caption, head, body, note_on(self.origins))

    def __repr__(self) -> str:
        rows = [
            [*row, *(_number(c) + self._mark(c) for c in cells)] for row, cells in self.rows.items()
        ]
        return _text(self.caption, self.headings, rows, note_on(self.origins))

    def _mark(self, score: Score | None) -> str:
        """Where all cells are alike, the note says it all."""
        differ = len(set(self.origins.values())) > 1
        return (
            f"\N{NO-BREAK SPACE}{mark}"
            if differ and score and (mark := self.origins.get(score))
            else ""
        )


@dataclass(frozen=True)
class Listing:
    """A table of text."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def _repr_html_(self) -> str:
        body = [[_tag("td", escape(text)) for text in row] for row in self.rows]
        return _html(self.caption, [_tag("th", escape(h)) for h in self.headings], body)

    def __repr__(self) -> str:
        return _text(self.caption, self.headings, self.rows)


@dataclass(frozen=True)
class Slides:
    """Tables shown one at a time. The buttons need no kernel, so they work in the book."""

    listings: Sequence[Listing]

    def _repr_html_(self) -> str:
        def button(label: str, step: int) -> str:
            script = (
                "const all = [...this.closest('.slides').querySelectorAll('.slide')];"
                f"const n = all.findIndex(slide => !slide.hidden), to = all[n + {step}];"
                "if (to) { all[n].hidden = true; to.hidden = false; }"
            )
            return f'<button type="button" onclick="{escape(script)}">{label}</button>'

        slides = "".join(
            f'<div class="slide"{" hidden" * bool(n)}>{listing._repr_html_()}</div>'
            for n, listing in enumerate(self.listings)
        )
        buttons = f"<p>{button('Back', -1)} {button('Next', 1)}</p>"
        return f'<div class="slides">{buttons}<div aria-live="polite">{slides}</div></div>'

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.listings))


def _text(
    caption: str, headings: Sequence[str], rows: Sequence[Sequence[str]], note: str = ""
) -> str:
    table = tabulate(rows, headings, disable_numparse=True) if rows else ""
    return "\n".join(filter(None, [caption, table, note]))


def _html(caption: str, head: Sequence[str], body: Sequence[Sequence[str]], note: str = "") -> str:
    head_row, *body_rows = (f"<tr>{''.join(row)}</tr>" for row in (head, *body))
    return as_plain_html(
        f"<p>{escape(caption)}</p><table><thead>{head_row}</thead>"
        f"<tbody>{''.join(body_rows)}</tbody></table>"
        + f"<p><small>{escape(note)}</small></p>"
        * bool(note)
    )


def _tag(name: str, content: str, right: bool = False) -> str:
    return f'<{name} style="text-align: {"right" if right else "left"}">{content}</{name}>'


def _decimals(score: Score) -> int:
    """Taggers differ by hundredths."""
    return 2 if score.metric in ("pos", "pos_gain") else 1


def _number(score: Score | None) -> str:
    if score is None or score.value is None:
        return "not run" if score else ""
    if score.metric.endswith("gain"):
        return f"{score.value:+z.{_decimals(score)}f}"
    if score.metric in ("pos", "analogy"):
        return f"{score.value:.{_decimals(score)}f}"
    if score.metric == "seconds_a_sentence":
        return f"{float(f'{score.value:.2g}'):f}".rstrip("0").rstrip(".")
    if score.metric == "log_probability":
        return f"{score.value:.2f}".replace("-", "−")
    if score.metric.endswith("error"):
        return f"{score.value:.1e}"
    if score.metric.startswith("milliseconds"):
        return f"{score.value:,.{0 if score.value >= 10 else 1 if score.value >= 1 else 2}f}"
    is_count = score.low is None and score.value.is_integer()
    return f"{score.value:,.{0 if is_count else 1 if score.value >= 1 else 2}f}"


def _cell(score: Score | None, mark: str) -> str:
    lines, form = [_number(score) + mark], f"z.{_decimals(score) if score else 0}f"
    if score and score.low is not None:
        lines = [f"<b>{lines[0]}</b>", f"<small>{score.low:{form}} to {score.high:{form}}</small>"]
    if score and (theirs := published(score)):
        source = SOURCES[score.table.partition("-")[0]]
        lines.append(f"<small><i>{source} {theirs:{form}}</i></small>")
    return _tag("td", "<br>".join(lines), right=True)
