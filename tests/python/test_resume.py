"""`resume` from Python, with and without an embedder."""

import asyncio
import runpy
import sys
import threading
from array import array

import pytest

from beiwang import InputError, Memory
from beiwang.embeddings import SentenceEmbedder
from built import ROOT


def shopping(**settings):
    memory = Memory(**settings)
    memory.observe("phone", "用英文回答，我想买一台笔记本电脑", user="u")
    memory.observe("tablet", "帮我订去成都的机票", user="u")
    return memory


def about_laptops(texts):
    return [array("f", ["电脑" in text or "本子" in text, 0.1]) for text in texts]


def test_the_default_vector_finds_the_same_words_and_no_synonym():
    memory = shopping()
    assert memory.resume("desktop", "那台本子选好了吗", user="u").source is None
    resumed = memory.resume(None, "继续聊笔记本电脑", user="u")
    assert resumed.source == "phone"
    assert [(near.session, near.similarity) for near in resumed.candidates] == [("phone", 1), ("tablet", 0)]
    assert memory.instructions(resumed.session, user="u")[0].value == "英文"


def test_an_embedder_is_called_once_and_sees_no_identifier():
    calls = []
    memory = shopping(embedder=lambda texts: calls.append(texts) or about_laptops(texts))
    assert memory.resume("desktop", "那台本子选好了吗，打13812345678找我", user="u").source == "phone"
    assert memory.resume("desktop", "那台本子选好了吗", user="nobody").candidates == []
    [(opening, *summaries)] = calls
    assert "本子" in opening
    assert "12345678" not in opening
    assert sorted(summaries) == sorted(summary.text for summary in memory.summaries("desktop", user="u"))


def test_vectors_can_be_passed_directly():
    memory = shopping()
    vectors = [(summary.text, *about_laptops([summary.text])) for summary in memory.summaries(user="u")]
    assert memory.resume_by_vector("desktop", (1, 0), vectors, user="u").source == "phone"


def test_an_embedder_does_not_block_the_event_loop():
    threads = []
    memory = shopping(embedder=lambda texts: threads.append(threading.current_thread()) or about_laptops(texts))
    assert asyncio.run(memory.aresume("desktop", "本子", user="u")).source == "phone"
    assert threads[0] is not threading.current_thread()


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        ([[1.0]], "1 vectors for 3"),
        ([1.0, 0.0, 0.0], "flat sequence"),
        ([[1.0], [1.0], [1.0, 0.0]], "one length"),
        ([[1.0], [1.0], [float("nan")]], "not finite"),
    ],
)
def test_a_faulty_embedder_merges_nothing(vectors, cause):
    memory = shopping(embedder=lambda texts: vectors)
    with pytest.raises(InputError, match=cause):
        memory.resume("desktop", "继续聊笔记本电脑", user="u")
    assert memory.facts("desktop", user="u") == []


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match=r"beiwang\[embeddings\]"):
        SentenceEmbedder()


def test_the_default_vector_keeps_its_score_on_the_labelled_pairs():
    counts = runpy.run_path(ROOT / "scripts/measure_resume.py")["measure"](Memory())
    assert counts["same words"][0] >= 30
    assert counts["nearby matter"][0] + counts["unrelated"][0] <= 2
