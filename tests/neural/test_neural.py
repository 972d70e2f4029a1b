import json
import pickle
import random
import shutil
from importlib.util import find_spec

import numpy as np
import pytest

import lkb
import sts
from sts.models.neural import stacking
from sts.results import Predictions
from tests.scoring.sts_command import EXAMPLES, run_sts
from tests.support import require

ENGLISH = {"cão": "dog", "gato": "cat", "rato": "mouse", "pato": "duck", "não": "not", "um": "a"}
QUICK = {"epochs": 10, "learning_rate": 5e-3, "batch_size": 16, "precision": "fp32"}
ANIMALS = ["cão", "gato", "rato", "pato"]
PAIRS = [(f"um {a}", f"{word} {b}") for a in ANIMALS for b in ANIMALS for word in ("um", "não")]
HELD_OUT = PAIRS[1::5]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """An untrained BERT and an untrained T5, each a few thousand weights."""
    require(find_spec("torch") and find_spec("transformers"), "the train extra")
    import torch
    import transformers as hf

    folder = tmp_path_factory.mktemp("models")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ENGLISH, *ENGLISH.values()]
    tokenizer = hf.BertTokenizer({word: n for n, word in enumerate(words)}, do_lower_case=False)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    bert = hf.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, max_position_embeddings=32, **sizes
    )
    t5 = hf.T5Config(
        vocab_size=len(words),
        d_model=8,
        d_kv=4,
        d_ff=8,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=0,
    )
    for name, model in {
        "bert": hf.BertModel(bert),
        "t5": hf.T5ForConditionalGeneration(t5),
    }.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {"bert": str(folder / "bert"), "t5": str(folder / "t5")}


def labelled(pairs):
    """A pair is alike, and entailed, unless its second text is negated."""
    alike = ["não" not in b for _, b in pairs]
    labels = ["entailment" if same else "none" for same in alike]
    return sts.LabelledPairs.of(pairs, [4.5 if same else 1.5 for same in alike], labels)


@pytest.fixture(scope="module")
def data():
    return labelled(random.Random(0).choices([p for p in PAIRS if p not in HELD_OUT], k=96))


@pytest.fixture
def translations(data, tmp_path):
    english = {
        text: " ".join(map(ENGLISH.get, text.split())) for pair in data.pairs for text in pair
    }
    (tmp_path / "english.json").write_text(
        json.dumps({f"\u200b{k}": v for k, v in english.items()})
    )
    return tmp_path / "english.json"


def assert_learned(scorer):
    data = labelled(HELD_OUT)
    assert np.corrcoef(scorer.score_pairs(data.pairs), data.scores)[0, 1] > 0.8
    labels = [found.label for found in scorer.entailments(data.pairs)]
    assert labels == ["none" if "não" in b else "entailment" for _, b in data.pairs]


def test_a_transformer_learns_saves_and_refuses_long_text(models, data, tmp_path):
    trained = sts.train(data, "transformer", tmp_path / "m", model=models["bert"], **QUICK)
    loaded = pickle.loads(pickle.dumps(sts.load(tmp_path / "m")))
    assert_learned(loaded)
    assert loaded.score(*data.pairs[0]) == pytest.approx(
        trained.score_pairs(data.pairs)[0], abs=1e-4
    )
    with pytest.raises(lkb.LimitError, match="tokens"):
        loaded.score("um cão " * 30, "um gato")


def test_a_resumed_run_ends_as_an_unbroken_one(models, data, tmp_path, monkeypatch):
    from sts.models.neural import fine_tuning

    settings = QUICK | {"model": models["bert"], "epochs": 2, "dev": data[:20]}
    unbroken = sts.train(data, "transformer", **settings).score_pairs(data.pairs)
    loss, steps = fine_tuning._loss, []

    def interrupted_once(*arguments):
        steps.append(1)
        if len(steps) == 9:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(fine_tuning, "_loss", interrupted_once)
    monkeypatch.setattr(fine_tuning, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        sts.train(data, "transformer", tmp_path / "m", **settings)
    resumed = sts.train(data, "transformer", tmp_path / "m", **settings)
    assert len(steps) == 12 + 1
    assert resumed.score_pairs(data.pairs) == pytest.approx(unbroken, abs=1e-5)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize("join", ["average", "stack"])
def test_an_ensemble_with_an_english_member(models, data, translations, tiny_kb, tmp_path, join):
    bert = {"portuguese": models["bert"], "english": models["bert"], "translations": translations}
    more = {"member": "cosine+ graph=redun2", "join": join, "folds": 3}
    sts.train(data, "ensemble", tmp_path / "e", kb=tiny_kb, **bert, **more, **QUICK)
    ensemble = sts.load(tmp_path / "e", tiny_kb)
    assert [member.system for member in ensemble.members] == ["transformer"] * 2 + ["cosine+"]
    assert_learned(ensemble)
    with pytest.raises(lkb.InputError, match="no English for 'bom dia'"):
        ensemble.score("bom dia", "um cão")


def test_a_translation_model_covers_what_the_file_lacks(models):
    from sts.models.neural.translation import Translator

    translator = Translator({"um cão": "a dog"}, models["t5"], "")
    [(known, made)] = translator.pairs([("um  cão", "um gato")])
    assert (known, type(made)) == ("a dog", str)


def test_a_model_with_a_translator_keeps_no_training_sentence(models, data, tmp_path):
    settings = QUICK | {"model": models["bert"], "translator": models["t5"], "epochs": 1}
    sts.train(data[:12], "transformer", tmp_path / "m", **settings)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "m").rglob("*") if path.is_file())
    assert not [text for pair in data.pairs for text in pair if text.encode() in stored]


def test_a_multilingual_translator_is_told_both_languages(models, tmp_path):
    import transformers as hf

    from sts.models.neural.translation import Translator

    pieces = ["<s>", "<pad>", "</s>", "<unk>", *"▁abcdefghijklmnopqrstuvwxyz"]
    tokenizer = hf.NllbTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, merges=[])
    sizes = {
        f"{side}_{part}": 1
        for side in ("encoder", "decoder")
        for part in ("layers", "attention_heads", "ffn_dim")
    }
    config = hf.M2M100Config(vocab_size=len(tokenizer), d_model=8, **sizes)
    hf.M2M100ForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    tokenizer, model = Translator({}, str(tmp_path), "")._loaded
    given = tokenizer("um gato", return_tensors="pt")
    made = model.generate(**given, max_length=5)
    languages = tokenizer.convert_ids_to_tokens([int(given["input_ids"][0, 0]), int(made[0, 1])])
    assert languages == ["por_Latn", "eng_Latn"]


def test_a_members_settings_may_hold_commas(tiny_db, tmp_path):
    members = ("--member", "hybrid features=tfidf,negations", "--member", "cosine+")
    options = ("--system", "ensemble", "--portuguese", "none", *members, "--out", tmp_path / "e")
    assert run_sts("train", EXAMPLES, *options, db=tiny_db).exit_code == 0
    assert sts.load(tmp_path / "e", tiny_db).members[0].features.families_ == ["tfidf", "negations"]


@pytest.mark.parametrize("names", [["none", "paraphrase"], ["none", "entailment", "paraphrase"]])
def test_stacking_learns_which_member_to_trust(names):
    choose = np.random.default_rng(0)
    truth = choose.integers(len(names), size=200)
    labels = [names[n] for n in truth]
    data = sts.LabelledPairs.of([("a", "b")] * 200, 1.0 + 2 * truth, labels)
    answers = [Predictions(data.scores), Predictions(choose.uniform(1, 5, 200))]
    steps = stacking.fit_stack(stacking.table_of(answers)[:150], data[:150], 0)
    found = stacking.stack(steps, answers)
    assert np.abs(found.scores - data.scores)[150:].mean() < 0.15
    assert found.labels()[150:] == labels[150:]


def test_mistakes_are_named(models, data, tmp_path):
    with pytest.raises(lkb.InputError, match="two members"):
        sts.train(data, "ensemble")
    with pytest.raises(lkb.ModelError, match="cannot load"):
        sts.train(data, "transformer", model=str(tmp_path))
    for name in ("config.json", "model.safetensors"):
        shutil.copy(f"{models['bert']}/{name}", tmp_path)
    with pytest.raises(lkb.ModelError, match="tokenizer's files are missing"):
        sts.train(data, "transformer", model=str(tmp_path))
    with pytest.raises(lkb.ModelError, match="diverged"):
        sts.train(data, "transformer", model=models["bert"], learning_rate=1e30)
    with pytest.raises(lkb.InputError, match="cannot use the device"):
        sts.train(data, "transformer", model=models["bert"], device="abacus")
