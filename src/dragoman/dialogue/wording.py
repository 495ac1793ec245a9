"""From a transcript, and the words before it, to the segmenter's stream."""

import itertools
from dataclasses import replace

from dragoman.asr.recogniser import Transcript
from dragoman.dialogue.work import Carried
from dragoman.segmenter.punctuation import WRITTEN_MARKS, Ending, ending_of, punctuate
from dragoman.segmenter.stream import Word, words_in

# Whisper now and then leaves out all marks.
_MOST_UNMARKED_WORDS = 16
# Whisper would rather end a sentence than leave it open, so it writes the word that can.
_OPEN_HOMOPHONES = ("too", "two", "2", "four", "4")


def punctuated_words(heard: Transcript, carried: Carried | None) -> list[Word]:
    words = _words(heard)
    is_marked = len(words) <= _MOST_UNMARKED_WORDS or any(
        word.text[-1] in WRITTEN_MARKS for word in words[:-1]
    )
    if not (heard.is_punctuated and is_marked):
        return punctuate(
            [*map(_unmarked, carried.words if carried else ()), *words], heard.language
        )
    if not carried:
        return words
    # Each side was punctuated as if it were whole, so the mark between them is decided anew.
    *before, last = carried.words
    stream = punctuate([*before, _unmarked(last), *words], heard.language, only=len(before))
    if stream[len(before)].text[-1] in ".?":
        return [*carried.words, *words] if last.text[-1] in ".?!" else stream
    first = words[0].text
    if first.partition("'")[0] != "I" and all(name.start for name in heard.names):
        stream[len(before) + 1] = replace(words[0], text=first[0].lower() + first[1:])
    return stream


def ending_heard(heard: Transcript, carried: Carried | None) -> Ending:
    if not heard.text:
        return Ending.UNSURE
    if heard.text.endswith(("...", "…", "-", ",")):
        return Ending.UNFINISHED
    *before, last = *(carried.words if carried else ()), *_words(heard)
    ending = ending_of([*before, last], heard.language)
    if before and _unmarked(last).text.lower() in _OPEN_HOMOPHONES and heard.language == "en":
        return Ending.UNFINISHED
    if ending is Ending.UNSURE and heard.text.endswith("?"):
        ending = Ending.COMPLETE
    return ending if heard.confident else min(ending, Ending.UNSURE)


def _words(heard: Transcript) -> list[Word]:
    """Whisper's words run into each other, but its own marks already tell of the pauses."""
    if heard.is_punctuated or " ".join(word.text for word in heard.words) != heard.text:
        return words_in(heard.text)
    words: list[Word] = []
    for word, following in itertools.zip_longest(heard.words, heard.words[1:]):
        *inner, last = word.text.split()
        pause_s = following.start_s - word.end_s if following else None
        words += [*map(Word, inner), Word(last, pause_s)]
    return words


def _unmarked(word: Word) -> Word:
    return replace(word, text=word.text.rstrip(WRITTEN_MARKS + "-") or word.text)
