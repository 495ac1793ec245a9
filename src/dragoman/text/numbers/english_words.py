"""English numerals, and writing a number with them."""

# ruff: noqa: SIM905

BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
CARDINALS = (
    dict(enumerate(BELOW_TWENTY)) | dict(zip(range(20, 100, 10), _TENS, strict=True)) | _SCALES
)
MONTHS = """january february march april may june july august september october november
    december""".split()

_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def cardinal(value: int) -> str:
    for scale, name in _SCALES.items():
        if value >= scale:
            count, rest = divmod(value, scale)
            tail = f" {'and ' * (rest < 100)}{cardinal(rest)}" if rest else ""
            return f"{cardinal(count)} {name}{tail}"
    return CARDINALS.get(value) or f"{CARDINALS[value // 10 * 10]} {CARDINALS[value % 10]}"


def ordinal(value: int) -> str:
    *head, last = cardinal(value).split()
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return " ".join([*head, _IRREGULAR_ORDINALS.get(last, regular)])


def digit_by_digit(digits: str) -> str:
    return " ".join(BELOW_TWENTY[int(digit)] for digit in digits)


def in_pairs(high: int, low: int) -> str:
    """A clock time or a year: "six oh five", "nineteen sixty eight"."""
    return f"{cardinal(high)} {'oh ' * (low < 10)}{cardinal(low)}"
