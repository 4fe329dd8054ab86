"""LDA topic vectors."""

import logging

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

# gensim advises longer training on every small corpus, which nobody can act on here.
logging.getLogger("gensim").setLevel(logging.ERROR)

_TERMS = 4000
_QUICK = {"num_topics": 24, "iterations": 12, "chunksize": 100}
_THOROUGH = {"num_topics": 50}
_QUICK_SAMPLE = 600


def topic_vectors(counts: csr_matrix, seed: int, thorough: bool = False) -> np.ndarray:
    """A unit-length row for each text.

    The quick way trains on a sample, and gives a text the sum of its words' topics. The thorough
    way trains on every text and infers each one's topics.
    """
    texts = counts.shape[0]
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    # A word in one text joins no texts, and a word in most of them tells none apart.
    spread[(spread < 2) | (spread > max(texts // 3, 3))] = 0
    columns = np.sort(np.argsort(-spread, kind="stable")[: min(_TERMS, np.count_nonzero(spread))])
    if not len(columns):
        return np.zeros((texts, 1), dtype=np.float32)
    bags = counts[:, columns]
    order = np.random.default_rng(seed).permutation(texts)
    model = LdaModel(
        Sparse2Corpus(bags[order if thorough else order[:_QUICK_SAMPLE]], documents_columns=False),
        id2word=dict.fromkeys(range(len(columns)), ""),
        random_state=seed,
        eval_every=None,
        **(_THOROUGH if thorough else _QUICK),
    )
    if thorough:
        weights, _ = model.inference(Sparse2Corpus(bags, documents_columns=False))
        return normalize(weights - model.alpha)
    by_word = normalize(model.get_topics().T, norm="l1")
    # Without the average word's share, every text would resemble every other.
    return normalize(bags @ (by_word - by_word.mean(axis=0)))
