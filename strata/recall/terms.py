"""Text as the search index takes it, and a query as words that can never be query syntax."""

from strata.language.words import CJK_RUN, STOP_WORDS, normal, pairs, tokens

_MOST_TERMS = 64
_LONGEST_QUERY = 2_000


def indexable(text: str) -> str:
    """SQLite finds no word inside Chinese or Japanese, so those are spelled out as characters and pairs."""
    return text if text.isascii() else CJK_RUN.sub(lambda run: _spelled_out(run[0]), normal(text))


def _spelled_out(run: str) -> str:
    return f" {' '.join([*run, *pairs(run)])} " if len(run) > 1 else f" {run} "


def terms_of(query: str) -> list[str]:
    """The words worth looking for. Small words count only when there are no others."""
    words = []
    for token in tokens(query[:_LONGEST_QUERY]):
        if CJK_RUN.match(token):
            words += pairs(token)
        else:
            words.append(token)
    telling = [word for word in words if word not in STOP_WORDS]
    return list(dict.fromkeys(telling or words))[:_MOST_TERMS]


def any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)
