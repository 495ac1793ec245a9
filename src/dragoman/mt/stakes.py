"""Which sentences do harm if they come out wrong, and so face a stricter gate."""

import re

from dragoman.languages import Language
from dragoman.mt.negation import negates
from dragoman.mt.reading import Sentence
from dragoman.names.medicines import find_medicines

_HEALTH_AND_DANGER = {
    "en": re.compile(
        r"\b(?:allerg|dos(?:e|age)|tablet|pill|medic|drug|inject|pain(?!t)|hurt|blood|bleed|breath"
        r"|pregnan|diabet|asthma|epilep|seizure|fever|(?:un)?conscious|faint|poison|swallow|vomit"
        r"|heart|operat|injur|wound|burn|chok|drown|ambulance|accident|emergenc|fire\b|danger"
        r"|missing)"
    ),
    "cs": re.compile(
        r"\b(?:alerg|dávk|tablet|práš[ek]|lék|injekc|bol[eí]|kr[ev]v?[eáí]?\b|krvác|dých|srd[ce]"
        r"|těhot|cukrovk|astma|epilep|záchvat|horečk|(?:bez)?vědomí|omdl|jedovat|otrav|zvrac"
        r"|operac|zraně|popál|sanitk|záchrank|nehod|hoří|požár|nebezpeč|pozor)"
    ),
}


def concerns_health(text: str, language: Language) -> bool:
    return bool(_HEALTH_AND_DANGER[language].search(text.lower()) or find_medicines(text, language))


def is_high_stakes(sentence: Sentence) -> bool:
    text = sentence.text.lower()
    return (
        any(item.kind in ("med", "time") for item in sentence.items)
        or bool(_HEALTH_AND_DANGER[sentence.language].search(text))
        or negates(text, sentence.language)
    )
