import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import lkb
import sts
from sts.recipe.search_tasks import faq, rephrased
from sts.search.calibration import threshold_for
from tests.search.conftest import BANK, CASES, labelled_pairs


@pytest.fixture(scope="module")
def bank(real_kb):
    return sts.Index.from_file(BANK, "pergunta", group="intencao", also=["resposta"], kb=real_kb)


def test_a_search_gives_one_hit_for_each_group_with_its_answer(bank):
    hits = bank.search("meu cartão sumiu, acho q roubaram", 99)
    assert len({hit.intencao for hit in hits}) == len(hits) == 12
    assert hits[0].intencao == "bloquear" and all(hit.resposta for hit in hits)


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("ñ consigo entrar", "senha"),
        ("qro fechar minha conta", "encerrar"),
        ("Têm bolo de chocolate?", None),
        ("asdfgh", None),
        ("Como diminuo o limite do cartão?", None),
        (" ", None),
    ],
)
def test_it_answers_or_keeps_quiet(bank, query, entry):
    hit = bank.answer(query)
    assert (hit and hit.intencao) == entry


def test_greetings_and_thanks_do_not_dilute_a_query(bank):
    chatty = "Olá, bom dia! Tudo bem? Como faço um Pix? Desde já agradeço"
    assert bank.answer(chatty).score == 1


def test_other_columns_are_searched(tiny_kb):
    rows = [{"q": "Como pago?", "a": a} for a in ("Por cheque.", "No multibanco.", "Em dinheiro.")]
    assert sts.Index(rows, "q", also="a", kb=tiny_kb).search("multibanco")[0].position == 1
    with pytest.raises(lkb.InputError, match="no column 'b'"):
        sts.Index(rows, "q", also=["b"])


@pytest.mark.parametrize("rerank", ["accurate", None])
def test_the_reported_pairs(real_kb, rerank):
    """A search for one does not answer with the other, unless they mean the same."""
    same, different = labelled_pairs(CASES / "pairs.tsv")
    index = sts.Index(["."], kb=real_kb, rerank=rerank)

    def answers(text, query):
        index.update(0, text)
        return index.answer(query) is not None

    assert [pair for pair in different if answers(*pair[1:]) or answers(*pair[:0:-1])] == []
    assert np.mean([answers(*pair[1:]) for pair in same]) >= 0.9


@pytest.mark.parametrize(
    ("text", "query", "mismatch"),
    [
        ("Como ativo as notificações?", "como desativar as notificações", "opposite"),
        ("Quero receber a newsletter", "não quero receber a newsletter", "opposite"),
        ("Como converto euros em dólares?", "converter dólares para euros", "reversed"),
        ("Passagem São Paulo - Recife", "tem passagem recife sao paulo?", "reversed"),
        ("Não consigo fazer chamadas", "n consigo receber chamadas", "reversed"),
        ("Como excluo a minha conta?", "Como excluo uma foto?", "different"),
        ("Como desbloquear o cartão?", "cartão bloqueado", None),
        ("Como entro na conta?", "não consigo entrar na conta", None),
        ("Onde posso pagar uma coima?", "onde pago a multa", None),
    ],
)
def test_hits_that_only_look_right_are_marked(real_kb, text, query, mismatch):
    index = sts.Index([text], kb=real_kb)
    assert index.search(query)[0].mismatch == mismatch
    assert (index.answer(query, threshold=0) is None) == (mismatch is not None)


@pytest.mark.parametrize(
    ("task", "least_first", "least_auc"),
    [(faq("chatbot"), 0.75, 0.72), (rephrased("questions"), 0.88, 0.78)],
)
def test_floor_on_dev_data(real_kb, task, least_first, least_auc):
    """The few weights of search were fitted on these among other sets: this catches a break."""
    index, queries = task.indexed(real_kb), task.queries[:130]
    hits = [index.search(query, 1)[0] for query, _ in queries]
    right = np.array([hit.entry == entry for hit, (_, entry) in zip(hits, queries, strict=True)])
    scores, in_scope = np.array([hit.score for hit in hits]), [e is not None for _, e in queries]
    assert right[in_scope].mean() >= least_first and roc_auc_score(in_scope, scores) >= least_auc
    assert right[scores >= index.threshold].mean() >= 0.85


def test_the_threshold_gives_most_answers_at_the_precision():
    scores, right = np.array([0.9, 0.8, 0.7, 0.6, 0.6, 0.2]), np.array([1, 0, 1, 1, 0, 0], bool)
    assert [threshold_for(scores, right, share) for share in (1, 0.65, 0.6)] == [0.85, 0.65, 0.4]
    assert threshold_for(scores[1:], right[1:], 0.9) == 1


RASA = {
    "nlu.yml": """version: "3.1"
nlu:
- intent: no
  examples: |
    - nem pensar
- synonym: lisboa
  examples: |
    - lx
- intent: faq/voo
  examples:
  - text: |
      quero ir para [Lisboa]{"entity": "cidade", "role": "destino"}
responses:
  utter_faq/voo:
  - text: Veja os voos.
""",
    "nlu.md": """## intent:no
- nem pensar <!-- recusa -->

## synonym:lisboa
- lx

## intent:faq/voo
* quero ir para [Lisboa](cidade)
""",
}


@pytest.mark.parametrize("name", RASA)
def test_rasas_files_are_read_as_intents(name, tiny_kb, tmp_path):
    (tmp_path / name).write_text(RASA[name], encoding="utf-8-sig", newline="\r\n")
    hits = sts.Index.from_file(tmp_path / name, kb=tiny_kb).search("ir a Lisboa")
    assert [(hit.intent, hit.text) for hit in hits] == [
        ("faq/voo", "quero ir para Lisboa"),
        ("no", "nem pensar"),
    ]
    assert hits[0].fields.get("answer") == ("Veja os voos." if name == "nlu.yml" else None)


@pytest.mark.parametrize(("text", "message"), [("nlu: [", "not valid YAML"), ("a: 1", "`nlu:`")])
def test_other_yaml_is_refused(text, message, tmp_path):
    (tmp_path / "a.yml").write_text(text)
    with pytest.raises(lkb.InputError, match=message):
        sts.Index.from_file(tmp_path / "a.yml")
