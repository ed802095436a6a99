"""Chinese words are jieba's."""

import logging
import warnings
from functools import cache
from typing import Any


def word_ends(text: str) -> list[int]:
    return [end for _, _, end in _jieba().tokenize(text)]


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about its use of pkg_resources
        import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Built in memory: jieba's own start-up keeps a cache in /tmp that all users of a machine share.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
