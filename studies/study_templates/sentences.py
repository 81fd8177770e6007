"""Which of a corpus's recordings suit a listening study."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from inference.models import Corpus, Recording
from inference.scoring import normalise, writes_spaces

# Longer sentences test memory as much as hearing. Without spaces, these count characters.
SHORTEST, LONGEST = 6, 12


def best_sentences(
    corpus: Corpus, needed: int, random: Random, need_text: bool, one_talker: bool
) -> list[Recording]:
    """Usable recordings, the most suitable first, with no sentence twice."""
    recordings = [r for r in corpus.recordings.all() if "silent" not in r.flags]
    random.shuffle(recordings)
    texts = {r: normalise(r.text, corpus.language) for r in recordings}
    recordings = [r for r in recordings if texts[r] or not need_text]
    misfit = {r: _misfit(texts[r], corpus.language) if texts[r] else 0 for r in recordings}
    recordings.sort(key=lambda r: (misfit[r], bool(r.flags)))

    if one_talker:
        by_talker = defaultdict(list)
        for recording in recordings:
            by_talker[recording.speaker].append(recording)
        enough = [own for own in (_distinct(own, texts) for own in by_talker.values()) if len(own) >= needed]
        if enough:
            talker = min(enough, key=lambda own: sum(misfit[r] for r in own[:needed]))[0].speaker
            recordings.sort(key=lambda r: r.speaker != talker)
    return _distinct(recordings, texts)


def shortfalls(chosen: Sequence[Recording], corpus: Corpus, one_talker: bool) -> list[str]:
    warnings = []
    if misfits := sum(bool(_misfit(normalise(r.text, corpus.language), corpus.language)) for r in chosen):
        unit = "words" if writes_spaces(corpus.language) else "characters"
        warnings.append(
            f"{misfits} of the {len(chosen)} test sentences are not {SHORTEST} to {LONGEST} {unit} long: "
            f"“{corpus}” has too few that are."
        )
    if one_talker and (talkers := len({r.speaker for r in chosen})) > 1:
        warnings.append(
            f"The test sentences come from {talkers} talkers, because none in “{corpus}” has enough. "
            "Listeners adapt to a voice too, so one talker is better."
        )
    return warnings


def _misfit(text: str, language: str) -> int:
    length = len(text.split() if writes_spaces(language) else text)
    return max(SHORTEST - length, length - LONGEST, 0)


def _distinct(recordings: Sequence[Recording], texts: dict[Recording, str]) -> list[Recording]:
    seen: set[str] = set()
    kept = []
    for recording in recordings:
        marks = {recording.sha256, texts[recording]} - {""}
        if seen.isdisjoint(marks):
            seen |= marks
            kept.append(recording)
    return kept
