"""Whether a translation keeps the numbers of its source."""

from collections import Counter
from collections.abc import Iterator

from dragoman.languages import Language
from dragoman.text.numbers.mentions import Mention, Need, Reading, find_mentions

_LONGEST_DICTATED_NUMBER = 24


def same_numbers(
    source: str, source_language: Language, target: str, target_language: Language
) -> bool:
    """True when no number is lost, invented, changed, or given another unit.

    Numbers must keep their order, unless a unit shows which is which: "two tablets three times
    a day" may become "třikrát denně dvě tablety", but "from two to three" may not turn round.
    """
    left, right = find_mentions(source, source_language), find_mentions(target, target_language)
    return _match_in_order(left, right) or _match_in_order(*_without_anchored(left, right))


def _without_anchored(
    left: list[Mention], right: list[Mention]
) -> tuple[list[Mention], list[Mention]]:
    """Takes out the pairs that are alone on their side with their unit."""
    ours, theirs = _by_sole_role(left), _by_sole_role(right)
    roles = [
        role for role in ours.keys() & theirs if _agree(ours[role].readings, theirs[role].readings)
    ]
    return (
        [mention for mention in left if _role(mention) not in roles],
        [mention for mention in right if _role(mention) not in roles],
    )


def _role(mention: Mention) -> str | None:
    return "time" if mention.is_time else mention.unit


def _by_sole_role(mentions: list[Mention]) -> dict[str, Mention]:
    counts = Counter(map(_role, mentions))
    return {role: each for each in mentions if (role := _role(each)) and counts[role] == 1}


def _match_in_order(left: list[Mention], right: list[Mention]) -> bool:
    # A state is how far each side has got, and which side, if any, has dropped a weak number.
    start: tuple[int, int, str] = (0, 0, "")
    seen, stack = {start}, [start]
    while stack:
        i, j, dropped = stack.pop()
        if (i, j) == (len(left), len(right)):
            return True
        moves = [(i + 1, j, side) for side in _drop(left, i, "left", dropped)]
        moves += [(i, j + 1, side) for side in _drop(right, j, "right", dropped)]
        moves += [
            (next_i, next_j, dropped)
            for next_i, ours in _groups(left, i)
            for next_j, theirs in _groups(right, j)
            if _agree(ours, theirs)
        ]
        stack += [move for move in moves if move not in seen]
        seen.update(moves)
    return False


def _drop(mentions: list[Mention], at: int, side: str, dropped: str) -> Iterator[str]:
    need = mentions[at].need if at < len(mentions) else Need.REQUIRED
    if need is Need.HINT:
        yield dropped
    elif need is Need.WEAK and dropped in ("", side):
        yield side


def _groups(mentions: list[Mention], at: int) -> Iterator[tuple[int, frozenset[Reading]]]:
    """A number alone, then joined to those that follow it: "one five five" may be 155."""
    if at == len(mentions):
        return
    first = mentions[at]
    yield at + 1, first.readings
    digits = first.digits
    for end in range(at + 1, len(mentions)):
        part = mentions[end]
        if (
            not (digits and part.digits and part.continues)
            or len(digits) > _LONGEST_DICTATED_NUMBER
        ):
            return
        # "Thirty-eight five" is a temperature, "six oh five" a time.
        rest = digits.removeprefix(first.digits) + part.digits
        digits += part.digits
        minutes = rest.zfill(2 if first.is_time else 0)
        values = (digits, f"{first.digits}.{rest}", f"{first.digits}:{minutes}")
        yield end + 1, frozenset(Reading(value, part.unit) for value in values)


def _agree(ours: frozenset[Reading], theirs: frozenset[Reading]) -> bool:
    return any(a.value == b.value and _units_agree(a.unit, b.unit) for a in ours for b in theirs)


def _units_agree(ours: str | None, theirs: str | None) -> bool:
    units = {ours, theirs}
    return len(units) == 1 or None in units or units in ({"hour", "am"}, {"hour", "pm"})
