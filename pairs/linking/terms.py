"""Turns texts into counts of word stems, and counts into tf-idf vectors."""

import string
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import Stemmer
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import TfidfTransformer

from pairs.linking.english import STOP_WORDS

# Rows compared and texts counted in one step. These bound the memory.
AT_ONCE = 5000
_TEXTS_AT_ONCE = 2000
_MARKS = string.punctuation.encode()
_SPACE_FOR_MARKS = bytes.maketrans(_MARKS, b" " * len(_MARKS))
_WIDE_MARKS = "’‘“”–—\xa0"
_IGNORED = STOP_WORDS | {"said", "says", "mr", "mrs", "ms", "told"}


def _words(text: str) -> list[bytes]:
    # Splitting bytes is several times faster than scikit-learn's regular expression.
    if not text.isascii():
        for mark in _WIDE_MARKS:
            text = text.replace(mark, " ")
    return text.encode().lower().translate(_SPACE_FOR_MARKS).split()


class Vocabulary:
    """Numbers the stems of all the texts that it is shown."""

    def __init__(self) -> None:
        self._word_ids: dict[bytes, int] = defaultdict(count().__next__)
        self._stem_of_word = np.empty(0, dtype=np.int32)
        self._stem_ids: dict[str, int] = {}
        self._stemmer = Stemmer.Stemmer("english", 0)

    def count(self, texts: list[str]) -> csr_matrix:
        """A row for each text, and a column for each stem seen so far."""
        blocks = [self._count(texts[at : at + _TEXTS_AT_ONCE]) for at in range(0, len(texts), _TEXTS_AT_ONCE)]
        for block in blocks:
            block.resize(block.shape[0], blocks[-1].shape[1])
        return vstack(blocks, format="csr")

    def spellings(self, text: str) -> dict[int, bytes]:
        """A word of a counted text for each of its stems."""
        words = _words(text)
        stems = self._stem_of_word[np.fromiter(map(self._word_ids.__getitem__, words), np.int32, len(words))]
        return dict(zip(stems.tolist(), words, strict=True))

    def _count(self, texts: list[str]) -> csr_matrix:
        ids: list[int] = []
        ends = [0]
        for text in texts:
            ids.extend(map(self._word_ids.__getitem__, _words(text)))
            ends.append(len(ids))
        self._stem_new_words()
        stems = self._stem_of_word[np.fromiter(ids, np.int32, len(ids))]
        kept = stems >= 0
        row_ends = np.concatenate([[0], np.cumsum(kept, dtype=np.int32)])[ends]
        shape = (len(texts), max(len(self._stem_ids), 1))
        counts = csr_matrix((np.ones(row_ends[-1], dtype=np.float32), stems[kept], row_ends), shape=shape)
        # Transposing sorts in linear time, which leaves repeats side by side.
        by_stem = counts.tocsc()
        by_stem.sum_duplicates()
        return by_stem.tocsr()

    def _stem_new_words(self) -> None:
        words = [word.decode() for word in islice(self._word_ids, len(self._stem_of_word), None)]
        ids = [
            -1 if len(word) < 2 or word in _IGNORED else self._stem_ids.setdefault(stem, len(self._stem_ids))
            for word, stem in zip(words, self._stemmer.stemWords(words), strict=True)
        ]
        self._stem_of_word = np.concatenate([self._stem_of_word, np.array(ids, dtype=np.int32)])


def tfidf(counts: csr_matrix) -> csr_matrix:
    """Unit-length rows, so that a dot product is a cosine."""
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def cosine_and_support(shared: csr_matrix) -> tuple[list[float], list[float]]:
    """From products of vectors: each cosine, and what is left of it without the term that adds most."""
    cosines = shared.sum(axis=1).A1
    return cosines.tolist(), (cosines - shared.max(axis=1).toarray().ravel()).clip(0).tolist()


def compare(vectors: csr_matrix, left: list[int], right: list[int]) -> Iterator[tuple[float, float]]:
    for start in range(0, len(left), AT_ONCE):
        shared = vectors[left[start : start + AT_ONCE]].multiply(vectors[right[start : start + AT_ONCE]])
        yield from zip(*cosine_and_support(shared), strict=True)
