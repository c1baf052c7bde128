"""Search by meaning, with a small ONNX embedding model. Only imported when it is turned on."""

import sqlite3
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer, Truncation

from strata.markdown.quoting import plain
from strata.model.errors import StrataError
from strata.search.filters import Condition
from strata.search.index import Scores
from strata.vault.outlines import Progress

_TEXTS_IN_A_BATCH = 32
_MOST_TOKENS = 256
_MOST_NEAREST = 100
_LEAST_LIKENESS = 0.25
_MARK_BYTES = 4
_LOG_ONLY_ERRORS = 3


class Embedder:
    def __init__(self, name: str) -> None:
        model, tokenizer = _files(name)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _LOG_ONLY_ERRORS
        try:
            self._model = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:
            raise StrataError(f"The model {name} could not be loaded ({type(error).__name__}).") from None
        self._mark = crc32(name.encode()).to_bytes(_MARK_BYTES, "big")

    def embed(self, texts: list[str]) -> NDArray[numpy.float32]:
        """A unit vector for each text: the mean of its tokens."""
        encoded = self._tokenizer.encode_batch(texts, padding=Padding(), truncation=Truncation(_MOST_TOKENS))
        ids = numpy.array([encoding.ids for encoding in encoded], numpy.int64)
        mask = numpy.array([encoding.attention_mask for encoding in encoded], numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)}
        states = self._model.run(None, {wanted.name: inputs[wanted.name] for wanted in self._model.get_inputs()})[0]
        sums = (states * mask[..., None]).sum(axis=1)
        vectors: NDArray[numpy.float32] = (sums / numpy.linalg.norm(sums, axis=1, keepdims=True)).astype(numpy.float32)
        return vectors

    def scores(self, database: sqlite3.Connection, query: str, condition: Condition, progress: Progress) -> Scores:
        """The nearest entries, from 0 for the least near of them to 1 for the nearest."""
        self._embed_what_is_new(database, progress)
        sql = f"SELECT number, substr(vector, {_MARK_BYTES + 1}) FROM entries WHERE {condition.sql}"
        rows = database.execute(sql, condition.values).fetchall()
        if not rows:
            return {}
        vectors = numpy.frombuffer(b"".join(vector for _, vector in rows), numpy.float16).reshape(len(rows), -1)
        likeness = vectors.astype(numpy.float32) @ self.embed([query])[0]
        nearest = [int(row) for row in numpy.argsort(-likeness)[:_MOST_NEAREST] if likeness[row] > _LEAST_LIKENESS]
        floor = likeness[nearest[-1]] - 1e-6 if len(nearest) == _MOST_NEAREST else _LEAST_LIKENESS
        return {rows[row][0]: float((likeness[row] - floor) / (likeness[nearest[0]] - floor)) for row in nearest}

    def _embed_what_is_new(self, database: sqlite3.Connection, progress: Progress) -> None:
        """Stores a vector, headed by this model's mark, for each entry that lacks one."""
        is_new = f"vector IS NULL OR substr(vector, 1, {_MARK_BYTES}) != ?"
        # Texts of like length go together, so that little is padding.
        sql = f"SELECT number, text FROM entries WHERE {is_new} ORDER BY length(text)"
        new = database.execute(sql, [self._mark]).fetchall()
        for first in range(0, len(new), _TEXTS_IN_A_BATCH):
            batch = new[first : first + _TEXTS_IN_A_BATCH]
            vectors = self.embed([plain(text) for _, text in batch]).astype(numpy.float16)
            rows = [
                (self._mark + vector.tobytes(), number, text)
                for vector, (number, text) in zip(vectors, batch, strict=True)
            ]
            database.executemany("UPDATE entries SET vector = ? WHERE number = ? AND text = ?", rows)
            database.commit()
            progress(first + len(batch), len(new))


@lru_cache(maxsize=1)
def embedder(name: str) -> Embedder:
    return Embedder(name)


def _files(name: str) -> tuple[Path, Path]:
    """The model's and the tokenizer's files, from a folder or from the hub, which is asked only if they are missing."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        nested = folder / "onnx/model.onnx"
        model = nested if nested.exists() else folder / "model.onnx"
        return model, folder / "tokenizer.json"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(file: str) -> Path:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))

    try:
        return fetch("onnx/model.onnx"), fetch("tokenizer.json")
    except Exception as error:
        advice = "Check the network, or set semantic_model to a folder."
        raise StrataError(f"The model {name} could not be downloaded ({type(error).__name__}). {advice}") from None
