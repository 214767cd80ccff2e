"""Saying so when text is not in the script that a model was trained on."""

import logging
from collections.abc import Iterable, Iterator

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ONCE
from iparse_cli.storage.model_folder import ModelFolder

log = logging.getLogger("iparse")


class ScriptWatch:
    """Passes sentences through, and logs only the first that is in another script, however often it is called."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._has_warned = False

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        language = self._folder.language
        for sentence in sentences:
            if not self._has_warned and language.is_foreign("".join(sentence.words)):
                self._has_warned = True
                trained = f"{self._folder.name} was trained on {' and '.join(language.scripts)} script"
                log.warning(
                    f"{sentence.place}: {trained}, and this text is in another; choose a --model for its language",
                    extra=ONCE,
                )
            yield sentence
