"""How often is-a says yes when it should, and when it should not, on the dev set.

python -m benchmarks.quality.hierarchy [--db PATH] [--errors]
"""

from pathlib import Path

import click

import lkb

DEV = Path(__file__).with_name("hierarchy-dev.tsv")
# Wordnets count vehicles, weapons and furniture among instruments.
_OVERLAPS = {("veículo", "instrumento"), ("arma", "instrumento"), ("móvel", "instrumento")}


@click.command(help=__doc__)
@click.option("--db", help="Default: LKB_DB.")
@click.option("--errors", is_flag=True, help="List the wrong answers.")
def main(db: str | None, errors: bool) -> None:
    kb = lkb.open(db)
    rows = [line.split("\t") for line in DEV.read_text("utf-8").splitlines() if line[0] != "#"]
    answers: dict[bool, list[bool]] = {True: [], False: []}
    for kind, words in rows:
        for word in words.split():
            for asked in (other for other, _ in rows if (kind, other) not in _OVERLAPS):
                steps = kb.is_a(word, asked)
                answers[asked == kind].append(bool(steps))
                if errors and bool(steps) != (asked == kind):
                    way = [step.b for step in steps] or [f"(not {asked})"]
                    click.echo(" > ".join([word, *way]))
    for truth, said in answers.items():
        click.echo(f"yes to {sum(said)} of {len(said)} {str(truth).lower()} statements")


if __name__ == "__main__":
    main()
