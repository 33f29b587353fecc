"""Retrieval and a frozen entailment model, from the extra `semantic`. Their scores suggest and veto, and no more."""

from collections.abc import Sequence
from typing import Any

from skillzip_git.errors import InputError
from skillzip_git.zip.advice.protocols import Inference

RETRIEVER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/nli-deberta-v3-small"


class Semantic:
    def __init__(self) -> None:
        try:
            from sentence_transformers import CrossEncoder, SentenceTransformer, util
            from transformers.utils import logging
        except ImportError as error:
            raise InputError(
                "--semantic needs an extra. In skillzip-git's checkout, run: pip install '.[semantic]'"
            ) from error
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        try:
            self._retriever: Any = SentenceTransformer(RETRIEVER)
            self._cross_encoder: Any = CrossEncoder(CROSS_ENCODER)
        except OSError as error:
            raise InputError(
                f"{RETRIEVER} and {CROSS_ENCODER} cannot be loaded. The first run must be able to download them."
            ) from error
        self._search: Any = util.semantic_search

    def similarities(self, queries: Sequence[str], texts: Sequence[str], best: int) -> list[list[tuple[int, float]]]:
        corpus = self._embedded(texts)
        found = self._search(corpus if queries == texts else self._embedded(queries), corpus, top_k=best)
        return [[(hit["corpus_id"], hit["score"]) for hit in hits] for hits in found]

    def _embedded(self, texts: Sequence[str]) -> Any:
        return self._retriever.encode(list(texts), convert_to_tensor=True, show_progress_bar=False)

    def inferences(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        if not pairs:
            return []
        labels = self._cross_encoder.config.label2id
        scores = self._cross_encoder.predict(list(pairs), apply_softmax=True, show_progress_bar=False)
        return [Inference(float(row[labels["entailment"]]), float(row[labels["contradiction"]])) for row in scores]
