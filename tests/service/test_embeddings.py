"""/v1/embeddings, through the clients that people use."""

import numpy as np
import openai
import pytest
from langchain_openai import OpenAIEmbeddings

import sts
from sts.service.openai_api import MOST_INPUTS

TEXTS = ["Perdi o meu cartão.", "Qual é o horário da loja?"]


@pytest.fixture(scope="module")
def address(run_server, tiny_db):
    with run_server(tiny_db) as server:
        yield {"base_url": server.url + "v1", "api_key": "none", "max_retries": 0}


@pytest.fixture(scope="module")
def api(address):
    return openai.OpenAI(**address)


@pytest.mark.parametrize("options", [{}, {"encoding_format": "float"}, {"dimensions": 384}])
def test_the_openai_client_gets_the_vectors_of_sts_embed(api, options):
    """Unless told otherwise, the client asks for base64."""
    answer = api.embeddings.create(input=TEXTS, model="text-embedding-3-small", **options)
    assert [item.index for item in answer.data] == [0, 1]
    assert np.allclose([item.embedding for item in answer.data], sts.embed(TEXTS), atol=1e-5)
    assert answer.usage.prompt_tokens == answer.usage.total_tokens == 12
    assert [model.id for model in api.models.list()] == [answer.model]


def test_one_text_and_a_large_batch(api):
    [one] = api.embeddings.create(input=TEXTS[1], model="lkb-pt", user="someone").data
    many = api.embeddings.create(input=TEXTS * 40, model="lkb-pt").data
    assert len(many) == 80
    assert np.dot(many[-1].embedding, one.embedding) > 0.99


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"input": []}, "input"),
        ({"input": ["um", " "]}, "input[1] is empty"),
        ({"input": [[101, 102]]}, "check_embedding_ctx_length=False"),
        ({"input": [101, 102]}, "token ids"),
        ({"input": ["um"] * (MOST_INPUTS + 1)}, "2048"),
        ({"input": "um", "dimensions": 1536}, "384"),
        ({"input": "um", "encoding_format": "hex"}, "base64"),
    ],
)
def test_errors_have_openais_shape(api, options, said):
    with pytest.raises(openai.BadRequestError) as raised:
        api.embeddings.create(model="lkb-pt", **options)
    assert raised.value.type == "invalid_request_error"
    assert said in raised.value.body["message"]


def test_langchain_embeds_documents_and_queries(address):
    embeddings = OpenAIEmbeddings(**address, check_embedding_ctx_length=False)
    documents = np.array(embeddings.embed_documents(TEXTS))
    assert (documents @ embeddings.embed_query("A que horas abre a loja?")).argmax() == 1


def test_the_route_under_api_gives_the_same_vectors(client):
    batch = client.post("/api/sts/embed", json={"texts": TEXTS}).json()
    assert [row["text"] for [row] in batch] == TEXTS
    assert np.allclose([row["embedding"] for [row] in batch], sts.embed(TEXTS), atol=1e-5)
