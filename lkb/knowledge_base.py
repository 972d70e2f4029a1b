"""The public face of a database: every query and edit, each handed to the module that does it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from lkb.errors import InputError, warn
from lkb.graph import editing
from lkb.graph.lookup import RelationNames
from lkb.graph.snapshot import Snapshot
from lkb.graph.variety import parse_variety
from lkb.graph.vocabulary import checked_word
from lkb.paths import StrPath, database_path, edits_path
from lkb.pos import parse_pos
from lkb.records import (
    AnalysedToken,
    Edit,
    Entry,
    Form,
    GraphStats,
    Link,
    Related,
    SourceInfo,
    Substitute,
)
from lkb.relations import ANTONYM, BY_CODE, HYPERNYM, HYPONYM, SYNONYM, Relations
from lkb.senses.records import Chain, CommonHypernym, Neighbour, Sense, SenseChoice, Step
from lkb.storage.layout import SECONDS_BETWEEN_CHECKS

if TYPE_CHECKING:
    import networkx
    import numpy as np
    import pandas
    import rdflib

    from lkb.graph.adjacency import Adjacency
    from lkb.graph.routes import Routes
    from lkb.io.tables.read import TableOptions
    from lkb.morphology.rules import Features
    from lkb.senses.queries import SenseQueries

_FEW_PAIRS = 300


def relation_names(relations: Relations) -> RelationNames:
    return relations if relations is None or isinstance(relations, str) else tuple(relations)


def checked_count(name: str, value: int | None) -> int | None:
    if value is None:
        return None
    if not hasattr(value, "__index__") or value < 0:
        raise InputError(f"{name} must be a whole number from 0, not {value!r}")
    return min(int(value), 1 << 30)


def _needs_senses(word: object, variety: str | None, sense: SenseChoice) -> bool:
    """A variety, or a capital as in Peru, favours some of a word's senses."""
    return bool(variety or sense is not None or (isinstance(word, str) and word[:1].isupper()))


class Filters(TypedDict, total=False):
    pos: str | None
    graph: str
    limit: int | None
    variety: str | None
    sense: SenseChoice
    doubtful: bool
    context: str | None
    inflect: bool


class KnowledgeBase:
    """A built network with the user's edits. It follows rebuilds and edits by any process.

    It can be shared between threads, used after a fork, and pickled.
    """

    def __init__(
        self, path: StrPath | None = None, variety: str | None = None, *, one_off: bool = False
    ) -> None:
        """`one_off` suits a process that asks once: a few walks then skip their preparation."""
        self._one_off = one_off
        self.path_on_disk = database_path(path)
        self.variety = parse_variety(variety)
        self._snapshot = Snapshot(self.path_on_disk)
        self._next_check = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return KnowledgeBase, (self.path_on_disk, self.variety)

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.path_on_disk)!r})"

    def snapshot(self) -> Snapshot:
        """Return the network as it is now. A snapshot never changes."""
        if (now := monotonic()) >= self._next_check:
            if not self._snapshot.is_current():
                self._snapshot = Snapshot(self.path_on_disk, self._snapshot)
            self._next_check = now + SECONDS_BETWEEN_CHECKS
        return self._snapshot

    def frozen(self) -> "KnowledgeBase":
        """Return a view that follows no later edit or rebuild, so ids and sense numbers hold."""
        view = object.__new__(type(self))  # `copy` would open the file again
        vars(view).update(vars(self), _snapshot=self.snapshot(), _next_check=inf)
        return view

    # What the database holds

    @property
    def graphs(self) -> list[str]:
        """The names that `graph=` takes."""
        return list(self.snapshot().graphs.by_name)

    @property
    def content_id(self) -> str:
        """A hash of what was built, without the user's edits."""
        return self.snapshot().database.meta["content_id"]

    @property
    def revision(self) -> Hashable:
        """A value that changes with each edit and rebuild, to key caches on."""
        return self.snapshot().revision

    def stats(self) -> list[GraphStats]:
        """Return the size of each graph."""
        from lkb.graph import views

        return list(views.stats(self.snapshot()))

    def sources(self) -> list[SourceInfo]:
        """Return each source of the catalogue, with its part in this database."""
        from lkb.graph.provenance import describe_sources

        return describe_sources(self.snapshot().database.sources)

    # Words

    def lemmas(self, word: str, pos: str | None = None, *, variety: str | None = None) -> list[str]:
        """Return the dictionary forms that `word` may have, the likeliest first."""
        now, variety = self.snapshot(), variety or self.variety
        found = now.vocabulary.lemmas(word, parse_pos(pos))
        return list(map(now.lookup.speller(variety), found) if variety else found)

    def forms(self, word: str, pos: str | None = None, *, variety: str | None = None) -> list[Form]:
        """Return every form of a noun, verb or adjective, which may itself be inflected or new."""
        from lkb.text.forms import forms

        return forms(self.snapshot(), word, pos, variety or self.variety)

    def inflect(
        self,
        lemma: str,
        pos: str | None = None,
        features: "Features" = None,
        *,
        variety: str | None = None,
    ) -> str | None:
        """Return the form of `lemma` with these features, such as "Gender=Fem|Number=Plur".

        A feature that does not change the form is ignored. None means that there is no such form.
        """
        from lkb.text.forms import inflect

        return inflect(self.snapshot(), lemma, pos, features, variety or self.variety)

    def entries(self, word: str, pos: str | None = None) -> tuple[Entry, ...]:
        """Return the words of the network that a query for `word` answers for."""
        return self.snapshot().vocabulary.entries(word, parse_pos(pos))

    def spellings(self, word: str) -> list[str]:
        """Return the word's spelling in results, then the other ones that are known."""
        return self.snapshot().vocabulary.spellings(word)

    def suggestions(self, word: str, limit: int = 3) -> list[str]:
        """Return the known words that `word` may be a misspelling of."""
        from lkb.morphology.suggest import suggest

        vocabulary, most = self.snapshot().vocabulary, checked_count("limit", limit) or 0
        near = suggest(checked_word(word), vocabulary.suggestible, most)
        return list(dict.fromkeys(filter(None, [vocabulary.correction(word), *near])))[:most]

    def correction(self, word: str) -> str | None:
        """Return the spelling that queries use in place of a misspelt `word`, or None."""
        return self.snapshot().vocabulary.correction(word)

    def completions(self, prefix: str, limit: int = 10, *, variety: str | None = None) -> list[str]:
        """Return the most common words that start with `prefix`."""
        now = self.snapshot()
        found = now.vocabulary.completions(prefix, checked_count("limit", limit) or 0)
        return list(dict.fromkeys(map(now.lookup.speller(variety or self.variety), found)))

    # Running text

    def analyse(self, text: str) -> list[AnalysedToken]:
        """Return each token of `text`, with the lemma, class and features that it has there."""
        from lkb.text.analysis import analyser

        return analyser(self.snapshot()).analyse(text)

    def analyse_many(self, texts: Iterable[str]) -> Iterator[list[AnalysedToken]]:
        """Yield `analyse` of each text, faster, and reading `texts` only a little ahead."""
        from lkb.text.analysis import analyser

        if isinstance(texts, str):
            raise InputError("analyse_many takes several texts; use analyse for one")
        return analyser(self.snapshot()).analyse_many(texts)

    def substitutes(
        self,
        text: str,
        word: str,
        limit: int | None = 10,
        *,
        variety: str | None = None,
        start: int = 0,
    ) -> list[Substitute]:
        """Return the synonyms that can replace `word` where it first stands in `text`, best first.

        Each is inflected, and comes with the whole text, in which the words around it agree.
        The word is looked for from the character `start` on.
        """
        from lkb.context.substitution import substitutes

        most, variety = checked_count("limit", limit), parse_variety(variety) or self.variety
        first = checked_count("start", start) or 0
        return substitutes(self.frozen(), text, word, most, variety, first)

    def convert(self, text: str, variety: str | None = None) -> str:
        """Return `text` in the spelling, the words and the progressive of "pt-PT" or "pt-BR"."""
        from lkb.text.conversion import convert

        return convert(self.snapshot(), text, variety or self.variety)

    # Look-ups

    def related(
        self,
        word: str,
        relation: Relations = None,
        *,
        pos: str | None = None,
        graph: str = "all",
        limit: int | None = None,
        variety: str | None = None,
        sense: SenseChoice = None,
        doubtful: bool = False,
        context: str | None = None,
        inflect: bool = False,
    ) -> list[Related]:
        """Return the words related to `word`, or to one sense of it, best first.

        Relations that are probably wrong, and slurs, are left out unless `doubtful` is true. An
        unknown word has none. `context` is a sentence that chooses the sense. With `inflect`, the
        answers take the form that `word` has.
        """
        if context is not None or inflect:
            from lkb.context.lookup import related_in_context

            filters = Filters(pos=pos, graph=graph, sense=sense, doubtful=doubtful)
            filters["variety"] = variety or self.variety
            found = related_in_context(self.frozen(), word, relation, filters, context, inflect)
            return found[: checked_count("limit", limit)]
        query, most = (word, relation_names(relation), pos, graph), checked_count("limit", limit)
        if _needs_senses(word, variety := variety or self.variety, sense):
            return self._senses().related(*query, variety, sense, doubtful)[:most]
        return self.snapshot().related(*query, doubtful, most).copy()

    def related_by_sense(
        self,
        word: str,
        relation: Relations = None,
        *,
        pos: str | None = None,
        graph: str = "all",
        limit: int | None = None,
        variety: str | None = None,
        doubtful: bool = False,
    ) -> list[tuple[Sense | None, list[Related]]]:
        """Return each sense of `word` with its `related` words, up to `limit` for each.

        Those that go with no sense come last, under None.
        """
        query, most = (word, relation_names(relation), pos, graph), checked_count("limit", limit)
        groups = self._senses().grouped(*query, variety or self.variety, doubtful)
        return [(sense, related[:most]) for sense, related in groups]

    def _words(
        self,
        code: int,
        word: str,
        pos: str | None = None,
        graph: str = "all",
        limit: int | None = None,
        variety: str | None = None,
        sense: SenseChoice = None,
        doubtful: bool = False,
        context: str | None = None,
        inflect: bool = False,
    ) -> list[str]:
        if context is not None or inflect:
            filters = Filters(pos=pos, graph=graph, limit=limit, variety=variety, sense=sense)
            filters |= {"doubtful": doubtful, "context": context, "inflect": inflect}
            return [related.word for related in self.related(word, BY_CODE[code].name, **filters)]
        if _needs_senses(word, variety := variety or self.variety, sense):
            query = word, BY_CODE[code].name, pos, graph, variety, sense, doubtful
            words = [related.word for related in self._senses().related(*query)]
        else:
            words = self.snapshot().related_words(word, code, pos, graph, doubtful)
        return words.copy() if limit is None else words[: checked_count("limit", limit)]

    def synonyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the words that mean the same as `word`, best first. Filters are `related`'s."""
        return self._words(SYNONYM, word, **filters)

    def antonyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the opposites of `word`, best first."""
        return self._words(ANTONYM, word, **filters)

    def hypernyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the more general words for `word`, best first."""
        return self._words(HYPERNYM, word, **filters)

    def hyponyms(self, word: str, **filters: Unpack[Filters]) -> list[str]:
        """Return the kinds of `word`, best first."""
        return self._words(HYPONYM, word, **filters)

    def between(
        self,
        a: str,
        b: str,
        relation: Relations = None,
        *,
        pos: str | None = None,
        graph: str = "all",
        variety: str | None = None,
    ) -> list[Link]:
        """Return the relations from `a` to `b`, best first."""
        lookup = self.snapshot().lookup
        return lookup.between(a, b, relation_names(relation), pos, graph, variety or self.variety)

    # Senses, their hierarchy, and similarity

    def _senses(self) -> "SenseQueries":
        from lkb.senses.queries import SenseQueries

        return self.snapshot().derived(SenseQueries)

    def senses(
        self,
        word: str,
        pos: str | None = None,
        *,
        variety: str | None = None,
        context: str | None = None,
    ) -> list[Sense]:
        """Return the meanings of `word`: the commonest first, or the one that `context` uses."""
        if context is not None:
            from lkb.context.disambiguation import ranked, target

            kb = self.frozen()
            found = ranked(kb, word, target(kb, word, context), pos, variety or self.variety)
            return [choice.sense for choice in found]
        return self._senses().senses(word, pos, variety or self.variety).copy()

    def hypernym_chains(
        self,
        word: str,
        *,
        sense: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Chain]:
        """Return a chain of ever more general words for each sense that has a hypernym."""
        return self._senses().chains(word, sense, pos, variety or self.variety).copy()

    def is_a(
        self,
        a: str,
        b: str,
        *,
        sense: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Step]:
        """Return the steps that show some sense of `a` to be a `b`. No steps means no."""
        return self._senses().is_a(a, b, sense, pos, variety or self.variety).copy()

    def common_hypernym(
        self,
        a: str,
        b: str,
        *,
        sense_a: SenseChoice = None,
        sense_b: SenseChoice = None,
        pos: str | None = None,
        variety: str | None = None,
    ) -> CommonHypernym | None:
        """Return the most specific thing that both words are, or None."""
        senses = self._senses()
        return senses.common_hypernym(a, b, (sense_a, sense_b), pos, variety or self.variety)

    def similarity(
        self,
        a: str,
        b: str,
        measure: str = "network",
        *,
        graph: str = "all",
        pos: str | None = None,
        sense_a: SenseChoice = None,
        sense_b: SenseChoice = None,
    ) -> float:
        """Return how alike two words are in meaning, from 0 to 1. An unknown word gives 0.

        The measures on senses are "path", "wu-palmer" and "leacock-chodorow" (0 to 3.64).
        """
        from lkb.similarity.queries import scores

        return scores(self.snapshot(), [(a, b)], measure, graph, pos, (sense_a, sense_b))[0]

    def similarities(
        self,
        pairs: Iterable[Sequence[str]],
        measure: str = "network",
        *,
        graph: str = "all",
        pos: str | None = None,
    ) -> "np.ndarray":
        """Return the `similarity` of each pair."""
        import numpy as np

        from lkb.similarity.queries import scores

        return np.array(scores(self.snapshot(), pairs, measure, graph, pos), np.float64)

    def nearest(
        self,
        word: str,
        limit: int = 10,
        *,
        graph: str = "all",
        pos: str | None = None,
        variety: str | None = None,
    ) -> list[Neighbour]:
        """Return the words in use that have the highest `similarity` to `word`."""
        from lkb.similarity.queries import nearest

        most, variety = checked_count("limit", limit), variety or self.variety
        return nearest(self.snapshot(), word, most, graph, pos, variety)

    # Whole graphs

    def words(self) -> list[str]:
        """Return every word, in the order of their ids. The list is shared: do not change it."""
        return self.snapshot().vocabulary.words

    def word_ids(self, words: Iterable[str]) -> "np.ndarray":
        """Return the id of each word's likeliest entry, and -1 for an unknown word."""
        import numpy as np

        return np.array(self.snapshot().vocabulary.first_ids(words), np.int32)

    def adjacency(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "Adjacency":
        """Return a graph as read-only arrays over word ids."""
        return self.snapshot().adjacency(graph, relation_names(relation), pos)

    def _link_columns(
        self, graph: str, relation: Relations, pos: str | None
    ) -> Iterator[list["np.ndarray"]]:
        from lkb.graph import views

        return views.link_columns(
            self.snapshot(), graph, relation_names(relation), pos, self.variety
        )

    def links(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> Iterator[Link]:
        """Yield each relation of a graph once."""
        from lkb.graph import views

        return views.links(self._link_columns(graph, relation, pos))

    def to_pandas(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "pandas.DataFrame":
        """Return a graph as a table with the columns of `Link`."""
        from lkb.graph import views

        return views.to_pandas(self._link_columns(graph, relation, pos))

    def to_networkx(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "networkx.MultiGraph":
        """Return a graph with one undirected edge for each relation, carrying its `Link` fields."""
        from lkb.graph import views

        return views.to_networkx(self._link_columns(graph, relation, pos))

    def to_rdflib(
        self, graph: str = "all", relation: Relations = None, pos: str | None = None
    ) -> "rdflib.Graph":
        """Return a graph as OntoLex-Lemon RDF."""
        from lkb.exports.rdf import to_rdflib
        from lkb.exports.selection import Selection

        return to_rdflib(Selection(self.snapshot(), graph, relation, pos, self.variety))

    # Walks. They follow relations in both directions.

    def _routes(
        self, now: Snapshot, graph: str, relation: Relations, pos: str | None, pairs: int = 1
    ) -> "Routes":
        if self._one_off and pairs <= _FEW_PAIRS:
            return now.routes(graph, relation_names(relation), pos, prepared=False)
        self._one_off = False  # The preparation is about to be paid for.
        return now.prepared_routes(graph, relation_names(relation), pos)

    def distance(
        self,
        a: str,
        b: str,
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
    ) -> int | None:
        """Return the fewest relations from `a` to `b`, or None if no path of up to `max` exists."""
        routes = self._routes(self.snapshot(), graph, relation, pos)
        return routes.distance(a, b, checked_count("max", max))

    def distances(
        self,
        pairs: Iterable[Sequence[str]],
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
    ) -> "np.ndarray":
        """Return each pair's distance as a float, with infinity where there is no path."""
        listed = pairs if isinstance(pairs, list) else list(pairs)
        routes = self._routes(self.snapshot(), graph, relation, pos, len(listed))
        return routes.distances(listed, checked_count("max", max))

    def path(
        self,
        a: str,
        b: str,
        graph: str = "all",
        *,
        relation: Relations = None,
        pos: str | None = None,
        max: int | None = None,
        variety: str | None = None,
    ) -> list[Link] | None:
        """Return the steps of a shortest path, favouring sure relations, or None."""
        now = self.snapshot()
        routes = self._routes(now, graph, relation, pos)
        found = routes.path(a, b, checked_count("max", max))
        return found and now.lookup.chain(*found, pos, variety or self.variety)

    # The user's own words

    def edits(self) -> list[Edit]:
        """Return the user's edits, oldest first. Of two on one relation, the later holds."""
        return list(self.snapshot().edits)

    def add(self, a: str, relation: str, b: str) -> Edit:
        """Make `b` an answer to `related(a, relation)` in every graph. Words may be new."""
        return self._record([("add", editing.checked_triple(self.snapshot(), a, relation, b))])[0]

    def block(self, a: str, relation: str, b: str) -> Edit:
        """Hide a relation from every graph."""
        triple = editing.blockable_triple(self.snapshot(), a, relation, b)
        return self._record([("block", triple)])[0]

    def import_glossary(
        self,
        file: StrPath,
        relation: str = "synonym",
        table: "TableOptions | None" = None,
        *,
        say: Callable[[str], object] | None = None,
    ) -> list[Edit]:
        """Add every row of a table, or none. `relation` serves the rows that name none.

        `say` is told how the file was read, such as that a title was skipped. By default it warns.
        """
        from lkb.graph.glossary import read_glossary

        changes, notes = read_glossary(self.snapshot(), file, relation, table)
        for note in notes:
            (say or warn)(note)
        return self._record(changes)

    def undo(self, *ids: int) -> list[Edit]:
        """Take back the edits with these ids, or the last call's: one edit or a whole import."""
        return editing.undo(edits_path(self.path_on_disk), ids)

    def _record(self, changes: list[editing.Change]) -> list[Edit]:
        return editing.record(self.snapshot(), changes)
