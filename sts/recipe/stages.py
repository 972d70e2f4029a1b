"""The steps from data to trained networks. Each keeps its result, so a run can resume."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from lkb import KnowledgeBase
from lkb.io.files import replacing_file
from lkb.morphology.frequency import commonest_forms
from sts.alignment.aligner import Aligner
from sts.alignment.lexicon import LEXICON, Lexicon, load_lexicon
from sts.alignment.passages import MOST_WORDS
from sts.alignment.words import spellings
from sts.models.large.encoders import NliEncoder, SentenceEncoder
from sts.models.large.model import stack_inputs
from sts.models.shipped.encoder import Text
from sts.models.shipped.head import Answers, softmax
from sts.models.shipped.pieces import Splitter
from sts.recipe import retrieval, teacher
from sts.recipe.boilerplate import Boilerplate
from sts.recipe.corpora import TRAINED_SCENARIOS, corpus_of, massive_intents
from sts.recipe.cross_encoder import CrossEncoder
from sts.recipe.encoder import WIDTH, LowerLayers, StateCache, portuguese_vocabulary, pruned_model
from sts.recipe.experts import ContextualGate, Experts, ExpertTrainer
from sts.recipe.feature_cache import FeatureCache
from sts.recipe.fitting import Item, PairTrainer
from sts.recipe.gate import ASSIN, Gate
from sts.recipe.head import Head
from sts.recipe.lexicon import DIMENSIONS, FORMS, build_lexicon
from sts.recipe.report import report
from sts.recipe.training_data import Shares, TrainingData, epochs

# The cross-encoder first learns to compare at all, from the plentiful corpora.
_WARM_UP: Shares = {
    "ptpt": (0.3, 0.4),
    "ptbr": (0.3, 0.4),
    "assin2": (1, 1),
    "stsb": (1, 0.6),
    "inferbr": (0.8, 0.5),
    "simplified": (0.2, 0.1),
    "variation": (0.6, 0.4),
    "intent": (0.6, 0.6),
}
_MIDDLE: Shares = {
    "written": (1, 0.5),
    "sibling": (0.1, 0.2),
    "close": (1, 1),
    "core": (0.5, 0.4),
    "ptpt": (0.3, 0.3),
    "ptbr": (0.3, 0.3),
    "assin2": (0.3, 0.3),
    "stsb": (0.2, 0.2),
    "inferbr": (0.15, 0.15),
    "variation": (0.25, 0.25),
    "intent": (0.3, 0.3),
}
# It soon learns ASSIN's few, noisy scores by heart, so it meets most of them last.
_FINAL: Shares = {
    "written": (0.55, 0.6),
    "news": (1, 0.7),
    "context": (0.5, 0.5),
    "sibling": (0.1, 0.1),
    "close": (0.7, 1),
    "core": (0.3, 0.3),
    "ptpt": (1, 1),
    "ptbr": (1, 1),
    "assin2": (0.7, 1),
    "stsb": (0.3, 0.3),
    "inferbr": (0.15, 0.15),
    "simplified": (0.1, 0.1),
    "variation": (0.25, 0.25),
    "intent": (0.3, 0.3),
}
_CLAIMS: Shares = {
    "claim": (1,),
    "close": (1,),
    **dict.fromkeys(("written", "core"), (0.25,)),
    **dict.fromkeys(("news", "context", "variation", "intent", *ASSIN), (0.1,)),
}
_PHASES = {
    "warm-up": (_WARM_UP, 1e-4),
    "middle": (_MIDDLE, 1e-4),
    "cross": (_FINAL, 7e-5),
    "claims": (_CLAIMS, 3e-5),
}
_EXPERT_EPOCHS = 4
_TEACHERS_SHARE = 0.3
_DOUBTFUL = 0.005
_EMBEDDER_EPOCHS, _CHATTY = 3, 8


def as_answers(rows: np.ndarray) -> Answers:
    return Answers(rows[:, 0].clip(1, 5), softmax(rows[:, 1:]))


class Stages:
    def __init__(self, data: Path, kb: KnowledgeBase, work: Path) -> None:
        self.kb, self.work = kb, work
        work.mkdir(parents=True, exist_ok=True)
        self.vocabulary, rows = portuguese_vocabulary()
        self.splitter, self.base = Splitter(self.vocabulary), pruned_model(rows)
        self.lower = LowerLayers(self.base)
        self.states = StateCache(self.lower, self.splitter)
        self.aligner = Aligner(self._lexicon(), kb)
        self.data = TrainingData(data, kb, self.aligner, work)
        self.nli = FeatureCache(work / "nli", lambda: NliEncoder(rounded=True))
        self.sentence = FeatureCache(work / "sentence", lambda: SentenceEncoder(rounded=True))

    def array(self, name: str, make: Callable[[], np.ndarray]) -> np.ndarray:
        if not (path := self.work / f"{name}.npy").exists():
            array = make()
            with replacing_file(path) as draft, draft.open("wb") as file:
                np.save(file, array)
        return np.asarray(np.load(path))

    def trained(self, name: str, model: Any, train: Callable[[], Iterable[Any]]) -> Any:
        """Give `model` the weights of the last model that `train` yields, unless they are kept."""
        if not (path := self.work / f"{name}.safetensors").exists():
            *_, last = train()
            with replacing_file(path) as draft:
                save_file(last.state_dict(), draft)
        model.load_state_dict(load_file(path))
        return model.eval()

    def _lexicon(self) -> Lexicon:
        def form_vectors() -> np.ndarray:
            whole = LowerLayers(self.base, len(self.base.encoder.layer))
            states = whole.read([self.splitter.sentence([form]) for form in commonest_forms(FORMS)])
            return np.asarray(torch.stack([own.float().mean(0) for own in states]).half())

        if not (self.work / LEXICON).exists():
            build_lexicon(self.kb, self.array("form-vectors", form_vectors)).save(self.work)
        return load_lexicon(self.work)

    # The teacher

    def features(self, items: list[Item]) -> teacher.Features:
        """The items' words must have their spans."""
        pairs, texts = [item.words for item in items], [item.example[:2] for item in items]
        arrays = stack_inputs(pairs, texts, self.aligner.reader, self.nli, self.sentence)
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    @cached_property
    def teachers_items(self) -> list[Item]:
        """ASSIN and a quarter of our own pairs, as the large encoders are slow."""
        public = [example for example in self.data.public if example.corpus in ASSIN]
        written = [example for example in self.data.written if crc32(example.a.encode()) % 4 == 0]
        return self.data.items(public + written, spans=True)

    def large_head(self) -> Any:
        items = self.teachers_items
        return self.trained(
            "large", teacher.LargeHead(), lambda: [teacher.fit_head(items, self.features(items))]
        )

    @cached_property
    def taught(self) -> list[Item]:
        """The training items, with ASSIN's labels softened by the teacher's held-out answers.

        Our own labels that it finds hard to believe are listed in doubtful.tsv, to be read again.
        """
        items = self.teachers_items
        rows = self.array("teacher", lambda: teacher.held_out_answers(items, self.features(items)))
        said = dict(
            zip(
                (item.example[:2] for item in items),
                zip(*as_answers(rows), strict=True),
                strict=True,
            )
        )
        doubtful = [
            f"{e.a}\t{e.b}\t{min(e.cases)}\t{said[e[:2]][1].argmax()}\n"
            for e in (item.example for item in items)
            if e.corpus not in ASSIN and said[e[:2]][1][min(e.cases)] < _DOUBTFUL
        ]
        (self.work / "doubtful.tsv").write_text("".join(doubtful), encoding="utf-8")

        def softened(item: Item) -> Item:
            if item.example.corpus not in ASSIN or item.example[:2] not in said:
                return item
            score, chances = said[item.example[:2]]
            score = item.example.low + _TEACHERS_SHARE * (float(score) - item.example.low)
            return Item(item.example._replace(low=score, high=score), item.words, chances)

        return list(map(softened, self.data.train))

    # Models of pairs

    def trainer(self, model: Any) -> PairTrainer:
        return PairTrainer(self.aligner, None if isinstance(model, Head) else self.states)

    def dev_answers(self, name: str, model: Any) -> np.ndarray:
        return self.array(f"{name}-dev", lambda: self.trainer(model).predict(model, self.data.dev))

    def say(self, name: str, rows: np.ndarray, items: list[Item] | None = None) -> None:
        examples = [item.example for item in items or self.data.dev]
        print(f"{name}: {report(examples, as_answers(rows))}", flush=True)

    def _fit(self, name: str, model: Any, groups: Any, plan: Callable[[], list[list[Item]]]) -> Any:
        self.trained(name, model, lambda: self.trainer(model).fit(model, groups, plan()))
        self.say(name, self.dev_answers(name, model))
        return model

    def cross_encoder(self, phases: Sequence[str] = tuple(_PHASES)) -> Any:
        torch.manual_seed(0)
        model = CrossEncoder(self.base)
        for name in phases:
            shares, rate = _PHASES[name]
            groups = [
                {"params": model.layers.parameters(), "lr": rate},
                {"params": model.meetings.parameters(), "lr": 7 * rate},
                {"params": [model.pull, *model.head.parameters()], "lr": 15 * rate},
            ]
            self._fit(name, model, groups, partial(self._epochs, shares))
        return model

    def _epochs(self, shares: Shares) -> list[list[Item]]:
        if shares is _CLAIMS:
            return epochs(self.taught + self.data.claims, shares)
        return epochs(self.taught if shares is _FINAL else self.data.train, shares)

    def _gate(self, name: str, gate: Any, inputs: Any) -> Any:
        shares = dict.fromkeys(ASSIN, (0.5,)) | {"written": (0.4,), "close": (1,), "core": (0.3,)}
        return self.trained(
            name, gate, lambda: [gate.fit(epochs(self.data.train, shares)[0], inputs)]
        )

    def _expert(self, name: str, corpora: dict[str, float], cross_encoder: Any = None) -> Any:
        torch.manual_seed(0)
        head, trainer = (
            Head(DIMENSIONS, 64, WIDTH),
            ExpertTrainer(self.aligner, self.states, cross_encoder),
        )
        shares = {corpus: (share,) * _EXPERT_EPOCHS for corpus, share in corpora.items()}
        groups = [{"params": head.parameters(), "lr": 2e-3}]
        return self.trained(
            name, head, lambda: trainer.fit(head, groups, epochs(self.data.train, shares))
        )

    def experts(self, cross_encoder: Any) -> Any:
        assin = dict.fromkeys(ASSIN, 1.0)
        upper = self._expert("upper", assin, cross_encoder)
        lower = self._expert("lower", assin | {"stsb": 0.7, "variation": 0.3, "close": 0.5})
        gate = self._gate("contextual-gate", ContextualGate(), self.states)
        return Experts(cross_encoder, upper, lower, gate).eval()

    def student(self, *phases: tuple[str, float, Callable[[], list[list[Item]]]]) -> Any:
        """Each phase has a name, a learning rate and its epochs."""
        torch.manual_seed(1)
        head = Head(DIMENSIONS, 80, gate=self._gate("gate", Gate(), PairTrainer(self.aligner)))
        trained = [weights for weights in head.parameters() if weights.requires_grad]
        for name, rate, plan in phases:
            self._fit(name, head, [{"params": trained, "lr": rate}], plan)
        return head

    # The embedder

    def _embedded_words(self, text: str) -> Text:
        """Some texts get a greeting or a sign-off, which must not move them."""
        if (seed := crc32(text.encode())) % _CHATTY == 0:
            text = Boilerplate(seed).chatty(text)
        return spellings(self.aligner.reader.read(text))[:MOST_WORDS]

    def retrieval_epochs(self) -> list[list[list[retrieval.Group]]]:
        massive = massive_intents(self.data.folder, "train")
        spoken = [one._replace(business="") for one in massive if one.business in TRAINED_SCENARIOS]
        blocks = [block for block in self.data.blocks if corpus_of(block) == "written"]
        draw, plan = random.Random(0), []
        for _ in range(_EMBEDDER_EPOCHS):
            batches = [
                *retrieval.block_batches(blocks, draw),
                *retrieval.intent_batches(self.data.intents, 6, draw),
                *retrieval.intent_batches(spoken, 25, draw),
            ]
            plan.append(draw.sample(batches, len(batches)))
        return plan

    def embedder(self) -> Any:
        torch.manual_seed(0)
        model = retrieval.SentenceEncoder(self.base)
        trainer = retrieval.RetrievalTrainer(self.states, self._embedded_words, self.sentence)
        return self.trained(
            "embedder", model, lambda: trainer.fit(model, self.retrieval_epochs(), 1e-4)
        )
