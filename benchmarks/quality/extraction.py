"""How far the relations extracted from Dicionário Aberto agree with the other sources.

    python -m benchmarks.quality.extraction DATA_DIR

Agreement is the share of a source's relations that another source also has, among those whose two
words the others know. No source is complete, so it is a floor on precision. PAPEL, which its
makers extracted from a modern dictionary, is measured the same way for scale.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from lkb.morphology.frequency import Frequencies
from lkb.morphology.normal_form import normalise
from lkb.morphology.spelling import unify
from lkb.relations import BY_CODE
from lkb.sources.catalogue import select
from lkb.sources.gather import gather
from lkb.sources.parsed import ParsedSource

Triple = tuple[str, int, str]

EXTRACTED, YARDSTICK, MERGED = "dicionario-aberto", "papel", "pt-lkb"
# These hold copies of PAPEL or of Dicionário Aberto, so they cannot confirm either.
NOT_INDEPENDENT = (MERGED, "mythes-pt-pt")


def unified_triples(parsed_sources: Mapping[str, ParsedSource]) -> dict[str, set[Triple]]:
    """Return each source's distinct relations, in one spelling and the stored direction."""
    forms = {name: list(map(normalise, parsed.words)) for name, parsed in parsed_sources.items()}
    attested = {form: 1 for words in forms.values() for form in words}
    spellings = unify(attested, Frequencies().zipf)

    def triples(name: str) -> Iterator[Triple]:
        words = [spellings[form].word if form in spellings else form for form in forms[name]]
        for first, code, second in (
            parsed_sources[name].attestations[["a", "relation", "b"]].tolist()
        ):
            a, kind, b = words[first], BY_CODE[code], words[second]
            if a != b:
                backwards = a > b if kind.symmetric else kind.inverse < code
                yield (b, kind.inverse, a) if backwards else (a, code, b)

    return {name: set(triples(name)) for name in parsed_sources}


def agreement(name: str, triples: Mapping[str, set[Triple]]) -> dict[int, tuple[int, float]]:
    """Return, for each relation: how many triples can be checked, and the share confirmed."""
    others = set().union(*(triples[n] for n in triples if n != name and n not in NOT_INDEPENDENT))
    known = {word for a, _, b in others for word in (a, b)}
    confirmed = defaultdict(list)
    for triple in triples[name]:
        if triple[0] in known and triple[2] in known:
            confirmed[triple[1]].append(triple in others)
    return {code: (len(hits), sum(hits) / len(hits)) for code, hits in confirmed.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    found = gather(select(), parser.parse_args().data_dir / "sources", offline=True)
    triples = unified_triples({n: h for n, h in found.items() if isinstance(h, ParsedSource)})
    ours, papel = agreement(EXTRACTED, triples), agreement(YARDSTICK, triples)
    print("| Relation | Extracted | In PT-LKB | Checkable | Agreement | PAPEL's agreement |")
    print("|---|--:|--:|--:|--:|--:|")
    for code, (checkable, share) in sorted(ours.items(), key=lambda item: -item[1][0]):
        extracted = {triple for triple in triples[EXTRACTED] if triple[1] == code}
        merged = len(extracted & triples[MERGED]) / len(extracted)
        yardstick = f"{papel[code][1]:.0%}" if code in papel else "-"
        print(
            f"| {BY_CODE[code].name} | {len(extracted):,} | {merged:.0%} | {checkable:,} "
            f"| {share:.0%} | {yardstick} |"
        )


if __name__ == "__main__":
    main()
