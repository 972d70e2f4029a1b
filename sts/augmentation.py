"""More training sentences for a chatbot, from the ones that it has."""

from itertools import islice
from typing import TYPE_CHECKING

from lkb.graph.variety import parse_variety
from lkb.knowledge_base import checked_count
from sts.datasets.checks import checked_pair
from sts.models.systems import DEFAULT_MODEL
from sts.network import Network, open_network

if TYPE_CHECKING:
    from sts.models.scorer import Scorer

# Well below a paraphrase's score: the model only has to catch a synonym that changes the subject.
_LEAST_SCORE = 3.8


def augment(
    text: str,
    limit: int = 5,
    *,
    variety: str | None = None,
    kb: Network = None,
    model: "Scorer | None" = None,
) -> list[str]:
    """Return up to `limit` rewordings of `text` that keep its meaning, the best first.

    There are fewer where nothing more is safe. `model`, by default `sts.load()`, checks those in
    which a synonym stands for a word.
    """
    from lkb.context.rewording import rewordings
    from sts.models.loading import scorer_for

    network, most = open_network(kb), checked_count("limit", limit) or 0
    text = checked_pair(text, text)[0]
    found = rewordings(network, text, parse_variety(variety) or network.variety)
    kept: list[str] = []
    while batch := list(islice(found, most - len(kept))):
        doubtful = [one.text for one in batch if one.is_lexical]
        if doubtful:
            model = scorer_for(model or DEFAULT_MODEL, network)
        scores = model.score_pairs([(text, new) for new in doubtful]) if model and doubtful else ()
        wrong = {new for new, score in zip(doubtful, scores, strict=True) if score < _LEAST_SCORE}
        kept += [one.text for one in batch if one.text not in wrong]
    return kept
