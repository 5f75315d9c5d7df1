"""An `embedder` for `Memory.resume`. It needs `pip install 'beiwang[embeddings]'`."""

from __future__ import annotations

from importlib import import_module

__all__ = ["SentenceEmbedder"]


class SentenceEmbedder:
    """Embeds texts with a sentence-transformers model."""

    def __init__(self, model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2") -> None:
        """Load `model`: a folder, or a name on the Hugging Face Hub, which is downloaded once."""
        try:
            library = import_module("sentence_transformers")
        except ImportError as error:
            raise ImportError("SentenceEmbedder needs: pip install 'beiwang[embeddings]'") from error
        self._model = library.SentenceTransformer(model)

    def __call__(self, texts: list[str]) -> list[list[float]]:
        """A vector for each text."""
        vectors: list[list[float]] = self._model.encode(texts, show_progress_bar=False).tolist()
        return vectors
