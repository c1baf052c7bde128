"""What a query asks for: its terms, its phrases, and the days that it means."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from strata.language.periods import Period, period_in
from strata.language.words import CJK_RUN, STOP_WORDS
from strata.search.terms import is_unspaced, parts_of_a_name, terms_in, terms_of, words_in

_MOST_QUERY_TERMS = 64
_LONGEST_QUERY = 2_000
_LONGEST_PHRASE = 12

_LIGHT_WORD_WEIGHT = 0.4
_CHARACTER_WEIGHT = 0.3
_WORD_PAIR_WEIGHT = 0.2

_NUMBER = re.compile(r"\d+(?:[.:]\d+)+", re.ASCII)
_IDENTIFIER_OR_QUOTATION = re.compile(r'["“`]([^"“”`]+)["”`]|\b([^\W_]++(?:[_./:@-]+[^\W_]+)+)', re.ASCII)
# Questions are made of these, whatever they are about.
_LIGHT_WORDS = """
    actually ask come currently end ever exactly get give go happen keep kind know land let like long make many mean
    mention much need often one please put really say settle sort suppose take tell thing think type use usually want
    way
"""

# In lower case and without accents, as search reads words.
_BY_LANGUAGE = {
    "German": """
        aber alle als also am an auch auf aus bei beim bin bis bist da damit dann daraus daruber das dass dabei dafur
        dazu dein deine deinem deinen deiner dem den denn der des dich die diese diesem diesen dieser dieses dir doch
        du ein eine einem einen einer eines er es fur gibt ging hab habe haben hast hat hatte hatten hattest ich ihm
        ihn ihr ihre im in ins ist kann konnen mal man mein meine meinem meinen meiner mich mir mit muss mussen nach
        nicht noch nur ob oder schon sein seine sich sie sind so soll sollen sollst sollte sollten solltest uber um
        ums und uns unser unsere unserem unseren unserer vom von vor wann war waren warum was weil welche welchem
        welchen welcher welches wem wen wenn wer werden wie wieso wir wird wo wofur woher wohin womit woran worauf
        worum wurde wurden zu zum zur
    """,
    "French": """
        a ai au aux avais avait avec avons c ca ce ces cet cette combien comment d dans de des doit dois du elle en
        est et etait ete faut il ils j je l la laquelle le lequel les leur m ma mais me mes mon n ne nos notre nous on
        ont ou par pas pour pourquoi qu quand que quel quelle quelles quels qui quoi s sa se ses son sont suis sur t
        ta te tes ton tu un une vos votre vous y
    """,
    "Spanish": """
        a al como con cual cuales cuando cuanto cuantos de del donde el ella en era es esa ese esta estan este fue ha
        han hay he hemos la las le lo los me mi mis no nos nuestra nuestro o para pero por porque que quien se si
        sobre son su sus te tu tus un una y ya yo
    """,
    "Italian": """
        a abbiamo al alla che chi ci come con cosa da dal dei del della delle di dove e era gli ha hai hanno ho i il
        in l la le lo ma mi mia mio nel nella non nostra nostro o per perche qual quale quali quando quanto se si sono
        su sul un una uno
    """,
    "Portuguese": """
        a ao as com como da das de do dos e ela ele em era essa esse esta este eu foi mas me meu minha na nao nas no
        nos nossa nosso o onde os ou para pela pelo por porque quais qual quando quanto que quem sao se sobre tem um
        uma voce
    """,
    "Dutch": """
        aan als bij dan dat de deze die dit een en er had hadden heb hebben heeft het hoe hoeveel ik in is je met mijn
        moet moeten naar niet of om ons onze ook op over te uit van voor waar waarom wanneer was wat we welk welke
        werd wie wij wordt zijn
    """,
    "Swedish": """
        ar att av de den det du en ett for fran hade han har hon hur i inte jag med min mitt nar och om pa ska som
        till vad var varfor vart vem vi vilka vilken vilket
    """,
    "Russian": """
        а без бы был была были было в во вы где да для до его ее если есть же за зачем и из или их к как какая какие
        какое какой когда кто ли мне мой моя мы на нас наш наша не но о об он она они от по почему при про с сколько
        со так то ты у уже что чтобы это этот я
    """,
}
_CHINESE = (
    "为什么|为了|什么|怎么样?|如何|哪[一]?[个些里儿种]?|多少|是不是|有没有|我们|咱们|之前|以后|后来|当时|当初|上次|来着|到底|"
    "[的了是吗呢我你]"
)


class Term(NamedTuple):
    text: str
    """As the index has it. A phrase, or a number such as 10.0.0.7, has spaces."""
    word: str = ""
    """As it was typed."""
    weight: float = 1.0


class Query(NamedTuple):
    words: list[Term]
    phrases: list[Term]
    """The whole query, each identifier and quotation in it, and words that follow each other."""
    identifiers: list[str]
    as_typed: list[str]
    """The identifiers and quotations, in lower case."""
    period: Period | None

    @property
    def telling(self) -> set[str]:
        """The terms that say what it is about."""
        return {term.text for term in self.words if term.weight == 1}


def read_query(text: str, today: date) -> Query:
    text = text[:_LONGEST_QUERY]
    period = period_in(text, today)
    words = _words(period.rest if period and period.is_relative else text, or_small_ones=not period)
    names = [" ".join(parts) for word in re.findall("[A-Za-z]+", text) if len(parts := parts_of_a_name(word)) > 1]
    as_typed = ["".join(found).lower() for found in _IDENTIFIER_OR_QUOTATION.findall(text)]
    identifiers = _phrases(as_typed)
    spaced = [word.text for word in words if not is_unspaced(word.text)]
    weights = dict.fromkeys(map(" ".join, pairwise(spaced)), _WORD_PAIR_WEIGHT)
    weights |= dict.fromkeys([*_phrases([*names, text]), *identifiers], 1.0)
    phrases = [Term(phrase, weight=weight) for phrase, weight in weights.items()][-_MOST_QUERY_TERMS:]
    return Query(words, phrases, identifiers, as_typed, period)


def _phrases(texts: Iterable[str]) -> list[str]:
    return [" ".join(terms) for terms in map(terms_in, texts) if 1 < len(terms) <= _LONGEST_PHRASE]


def _words(text: str, *, or_small_ones: bool) -> list[Term]:
    """The text's terms, each once. Small words count only when there is nothing else to go by."""
    terms = [Term(" ".join(terms_in(number))) for number in _NUMBER.findall(text)]
    text = _NUMBER.sub(" ", text)
    words = without_small_words(words_in(without_chinese_small_words(text)))
    if or_small_ones and not words and not terms:
        words = words_in(text)
    light = set(terms_in(_LIGHT_WORDS))
    terms += [Term(term, word, _LIGHT_WORD_WEIGHT if term in light else 1) for word in words for term in terms_of(word)]
    terms += [Term(char, weight=_CHARACTER_WEIGHT) for word in words if CJK_RUN.match(word) for char in word]
    firsts: dict[str, Term] = {}
    for term in terms:
        firsts.setdefault(term.text, term)
    return list(firsts.values())[:_MOST_QUERY_TERMS]


def without_small_words(words: list[str]) -> list[str]:
    """Those of English, and those of the language that has more of these words than English has."""
    english = len(STOP_WORDS.intersection(words))
    other = max((set(text.split()).intersection(words) for text in _BY_LANGUAGE.values()), key=len)
    small = STOP_WORDS | other if len(other) > max(1, english) else STOP_WORDS
    return [word for word in words if word not in small]


def without_chinese_small_words(text: str) -> str:
    return text if text.isascii() else re.sub(_CHINESE, " ", text)
