"""The `transformer` system: any Hugging Face model, fine-tuned for similarity and entailment."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from lkb import KnowledgeBase
from lkb.errors import InputError
from lkb.extras import import_extra
from lkb.paths import expanded
from sts.datasets.checks import Pair
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.folder import Manifest
from sts.models.neural.checkpoints import ResumableScorer, checkpoint_folder
from sts.models.neural.cross_encoder import CrossEncoder
from sts.models.neural.pretrained import best_device, has_fast_bf16, located
from sts.models.neural.translation import SAVED_FILE, Translator, read_translations
from sts.models.settings import setting
from sts.models.training import TrainOptions
from sts.results import PARAPHRASE, Predictions

ENCODER_FOLDER = "encoder"


@dataclass(frozen=True)
class SharedSettings:
    """What an ensemble hands on to its transformers."""

    epochs: int = setting(3, "Passes over the data.")
    batch_size: int = setting(32, "Pairs in one step.")
    learning_rate: float = setting(5e-5, "Its peak. Large models want about 1e-5.")
    train_embeddings: bool = setting(False, "Also tune the word embeddings, which is slower.")
    device: str = setting("auto", "cpu, cuda, cuda:1 or mps. auto takes a GPU if there is one.")
    precision: Literal["auto", "bf16", "fp32"] = setting("auto", "auto is bf16 where it is fast.")
    translations: str | None = setting(None, "A JSON object or a table: Portuguese, English.")
    translator: str | None = setting(None, "A translation model, for texts that the file lacks.")
    translator_prompt: str = setting("", "What that model needs before each text, if anything.")


@dataclass(frozen=True)
class Settings(SharedSettings):
    model: str = setting(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "Its name or folder."
    )


class TransformerScorer(ResumableScorer):
    system = "transformer"
    uses_all_cores = True
    batch_size = 512

    def __init__(
        self, encoder: CrossEncoder, translator: Translator | None, labelled: bool
    ) -> None:
        self.encoder, self.translator, self.has_entailment = encoder, translator, labelled

    def _predict(self, pairs: list[Pair]) -> Predictions:
        return self.encoder.predict(self.translator.pairs(pairs) if self.translator else pairs)

    def _save(self, folder: Path) -> dict[str, Any]:
        self.encoder.save(folder / ENCODER_FOLDER)
        return {
            "entailment": self.has_entailment,
            "three_way": self.encoder.three_way,
            "translator": self.translator.save(folder) if self.translator else None,
        }


def _translator(settings: SharedSettings) -> Translator | None:
    if not settings.translations and not settings.translator:
        return None
    known = read_translations(expanded(settings.translations)) if settings.translations else {}
    model = located(settings.translator) if settings.translator else None
    return Translator(known, model, settings.translator_prompt, settings.device)


def train(data: LabelledPairs, options: TrainOptions) -> TransformerScorer:
    torch = import_extra("torch", "train")
    from sts.models.neural.fine_tuning import Schedule, fine_tune

    settings, dev = options.settings(Settings), options.dev
    if min(settings.epochs, settings.batch_size, settings.learning_rate) <= 0:
        raise InputError("epochs, batch-size and learning-rate must be above 0")
    if not data.scored.any():
        raise InputError("no pair has a score; add a file with scores beside the labelled one")
    checkpoint = checkpoint_folder(data, options)
    if translator := _translator(settings):
        data = replace(data, pairs=translator.pairs(data.pairs))
        dev = replace(dev, pairs=translator.pairs(dev.pairs)) if dev else None

    device = best_device(settings.device)
    torch.manual_seed(options.seed)
    encoder = CrossEncoder(settings.model, device, three_way=PARAPHRASE in data.labels)
    bf16 = has_fast_bf16(device) if settings.precision == "auto" else settings.precision == "bf16"
    options.say(f"Training {settings.model} on {device} in {'bf16' if bf16 else 'fp32'}")
    schedule = Schedule(
        settings.epochs,
        settings.batch_size,
        settings.learning_rate,
        settings.train_embeddings,
        bf16,
    )
    fine_tune(encoder, data, dev, schedule, options, checkpoint)
    scorer = TransformerScorer(encoder, translator, bool(data.labelled.any()))
    scorer.checkpoint = checkpoint
    return scorer


def load(folder: Path, manifest: Manifest, kb: KnowledgeBase | None) -> TransformerScorer:
    saved, translator = manifest.settings, None
    if saved["translator"]:
        translator = Translator(read_translations(folder / SAVED_FILE), **saved["translator"])
    encoder = CrossEncoder(folder / ENCODER_FOLDER, best_device(), saved["three_way"])
    return TransformerScorer(encoder, translator, saved["entailment"])
