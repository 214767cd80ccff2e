"""Word surprisal from a causal language model that the transformers library runs."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, groupby, islice, tee
from typing import Any

import torch

from iparse_cli.analysis.token_measures import Measured
from iparse_cli.analysis.written_words import written_words
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import windows
from iparse_cli.devices import select_device
from iparse_cli.errors import ModelError
from iparse_cli.neural.threads import pool

MOST_PIECES = 1024
"""The widest window. Its logits already take half a gigabyte in a model with a large vocabulary."""
_WORDS_AT_ONCE = 8192


class LanguageModel:
    def __init__(self, name: str, device: str = "auto", threads: int | None = None) -> None:
        self._device, self._threads = select_device(device), threads or torch.get_num_threads()
        self._model, self.tokenizer = _load(name)
        self._model.to(self._device)
        config = self._model.config
        self.window = min(getattr(config, "max_position_embeddings", None) or MOST_PIECES, MOST_PIECES)
        marks = [
            getattr(own, mark, None) for mark in ("bos_token_id", "eos_token_id") for own in (self.tokenizer, config)
        ]
        self.start_mark = next((mark for mark in marks if isinstance(mark, int)), -1)
        if self.start_mark < 0 or self.window < 4 or self._sees_ahead():
            raise ModelError(f"{name} is not a causal language model with a start or end token, as GPT-2 is")

    def bits(self, pieces: list[int], count: int) -> list[float]:
        """The surprisal of each of the last ``count`` pieces."""
        return pool(1, self._threads).submit(self._bits, pieces, count).result()

    @torch.inference_mode()
    def _bits(self, pieces: list[int], count: int) -> list[float]:
        ids = torch.tensor(pieces, device=self._device)
        logits = self._model(ids[None, :-1], use_cache=False).logits[0, -count:]
        return (torch.nn.functional.cross_entropy(logits, ids[-count:], reduction="none") / math.log(2)).tolist()

    @torch.inference_mode()
    def _sees_ahead(self) -> bool:
        """transformers loads BERT and its kin as language models without a word, though they read both ways."""
        first, second = self._model(torch.tensor([[5, 6, 7], [5, 8, 9]], device=self._device)).logits[:, 0]
        return not torch.allclose(first, second, rtol=0, atol=1e-5 * first.abs().max().item())


def with_surprisal(measured: Iterable[Measured], model: LanguageModel) -> Iterator[Measured]:
    """Adds ``lm_surprisal``. A sentence that the parser skipped is still context for the next."""
    ahead, behind = tee(measured)
    reading = _Reading(model)
    for window in windows((each.sentence for each in ahead), _WORDS_AT_ONCE):
        bits = reading.surprisal([sentence for sentence in window if sentence.words])
        for each in islice(behind, len(window)):
            own = next(bits) if each.sentence.words else []
            if each.columns:
                each.columns["lm_surprisal"] = own
            yield each


class _Reading:
    """A language model's way through one input. A document is read as a whole, and any other sentence by itself."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._document: object = None
        self._context: list[int] = []
        self._last_word = ""

    def surprisal(self, sentences: list[Sentence]) -> Iterator[list[float]]:
        """For each of the next sentences, the bits of each token."""
        for document, group in groupby(sentences, _document_of):
            if document is not self._document:
                self._document, self._context, self._last_word = document, [self._model.start_mark], ""
            cut = [(len(sentence.words), *self._pieces(sentence)) for sentence in group]
            bits = self._read([piece for _, pieces, _ in cut for piece in pieces])
            for length, pieces, owners in cut:
                sums = [0.0] * length
                for owner, value in zip(owners, islice(bits, len(pieces)), strict=True):
                    sums[owner] += value
                yield sums

    def _pieces(self, sentence: Sentence) -> tuple[list[int], list[int]]:
        """The model's pieces, and the token in which each begins. A space goes with the token after it."""
        own_text, offsets = sentence.text_and_offsets()
        texts, words = written_words(own_text, offsets)
        # Tokenisers treat the start of a text in their own ways, so the word before is cut again and dropped.
        before = f"{self._last_word} " if self._last_word else ""
        self._last_word = texts[-1]
        starts = []
        for word, start in zip(words, accumulate((len(each) + 1 for each in texts), initial=len(before)), strict=False):
            shift = start - offsets[word.start][0]
            starts += [start - 1, *(shift + own for own, _ in offsets[word][1:])]
        text = before + " ".join(texts)
        encoded = self._model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True, verbose=False
        )
        owners = [bisect_right(starts, start) - 1 for start, _ in encoded["offset_mapping"]]
        dropped = owners.count(-1)
        return encoded["input_ids"][dropped:], owners[dropped:]

    def _read(self, pieces: list[int]) -> Iterator[float]:
        """A full window keeps its second half and goes on, so no value depends on how the sentences were batched."""
        window = self._model.window
        bits: list[float] = []
        while len(bits) < len(pieces):
            if len(self._context) == window:
                self._context = [self._model.start_mark, *self._context[window // 2 :]]
            new = pieces[len(bits) : len(bits) + window - len(self._context)]
            self._context += new
            bits += self._model.bits(self._context, len(new))
        return iter(bits)


def _document_of(sentence: Sentence) -> object:
    return sentence.origin.document if sentence.origin else object()


def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    try:
        with _quietly():
            model, report = AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the language model {name}: {reason}") from error
    if report["missing_keys"]:
        raise ModelError(f"{name} is not a causal language model: it has no weights for {min(report['missing_keys'])}")
    if not (tokenizer.is_fast and tokenizer("a", add_special_tokens=False)["input_ids"]):
        raise ModelError(f"{name} has no tokeniser that gives offsets")
    return model, tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    from transformers.utils import logging

    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
