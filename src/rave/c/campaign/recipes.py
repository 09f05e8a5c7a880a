"""Between a target's cases and what the exact engine is given and hands back."""

from dataclasses import replace

from rave.c.entries import parameters as p
from rave.c.fuzz import sequences
from rave.c.fuzz.sequences import Library
from rave.c.fuzz.targets import Target, texts_to_change
from rave.c.inputs.case import Case
from rave.c.libc.state.given import Recipe
from rave.c.search.concolic import Changes

_MOST_FREE_BYTES = 240


class Recipes:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.library = target if isinstance(target, Library) else None

    def of(self, case: Case) -> Recipe:
        if not self.library:
            return Recipe(case)
        scripts = self.library.scripts
        return Recipe(case, scripts.of(case.calls).words, scripts.functions)

    def with_variables(self, case: Case, streams_used: int) -> Recipe:
        """Its input is followed through the run. Of a long text, only the start and the end are."""
        texts, indices = case.texts, texts_to_change(self._target, case, streams_used)[-3:]
        half = _MOST_FREE_BYTES // (2 * max(1, len(indices)))
        places = {index: range(len(texts[index])) for index in indices if texts[index]}
        free = {index: sorted({*each[:half], *each[-half:]}) for index, each in places.items()}
        words = {}
        if self.library:
            kinds = {(at, index): kind for at, index, kind, _ in self.library.numbers(case)}
            numbers = self.library.scripts.of(case.calls).numbers
            words = {word: kinds[at, i].bits for word, at, i in numbers if not kinds[at, i].is_real}
        return replace(self.of(case), free_bytes=free, free_words=words)

    def changed(self, case: Case, changes: Changes) -> Case:
        """With the solver's values for its variables."""
        library = self.library
        for place, value in changes.items():
            if place.text is not None:
                text = bytearray(case.texts[place.text])
                text[place.offset] = value & 255
                case = case.with_text(place.text, bytes(text))
            elif library:
                numbers = library.scripts.of(case.calls).numbers
                position, index = next(each[1:] for each in numbers if each[0] == place.offset)
                choice = library.scripts.operations[case.calls[position].operation].choices[index]
                if isinstance(choice, p.Number) and sequences.is_plain(choice, value):
                    case = case.with_value(position, index, value)
        return case
