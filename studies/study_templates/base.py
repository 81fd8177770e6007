from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from django.utils.translation import gettext, gettext_noop, override

from inference.errors import UserError
from inference.models import Corpus, Recording
from studies.models import Block, Condition, Group, Item, Study
from studies.study_templates.sentences import best_sentences, shortfalls

CONSENT = gettext_noop(
    "You will listen to short recordings of speech and answer a question about each.\n\n"
    "We store your answers and their timing, but not your name or your IP address. The answers may be "
    "published in anonymous form. Taking part is voluntary, and you can stop at any time."
)
TYPE_TITLE = gettext_noop("Listen and type what you hear")
RATE_TITLE = gettext_noop("Listen and rate speech")
COMPARE_TITLE = gettext_noop("Listen and compare speech")

PRACTICE_SENTENCES = 3
KEPT_FOR_MODELS = 90


@dataclass
class Draft:
    """A study that a template is filling in."""

    study: Study
    corpora: list[Corpus]
    warnings: list[str] = field(default_factory=list)

    def pick(
        self,
        corpus: Corpus,
        test: int,
        *,
        practice: int = 0,
        need_text: bool = True,
        one_talker: bool = False,
    ) -> None:
        """Choose the sentences, and keep the next best apart for model adaptation."""
        ranked = best_sentences(corpus, test + practice, Random(self.study.seed), need_text, one_talker)
        if len(ranked) < test + practice:
            raise UserError(
                f"the template “{self.study.template}” needs {test + practice} different recordings"
                f"{' with text' if need_text else ''} ({test} to test, {practice} to practise), "
                f"and the corpus “{corpus}” has {len(ranked)}"
            )
        spare = [recording for recording in ranked[test + practice :] if recording.text][:KEPT_FOR_MODELS]
        self.add_items(ranked[:test], Item.Role.TEST)
        self.add_items(ranked[test : test + practice], Item.Role.PRACTICE)
        self.add_items(spare, Item.Role.ADAPTATION)
        if need_text:
            self.warnings += shortfalls(ranked[:test], corpus, one_talker)

    def add_items(self, recordings: Sequence[Recording], role: str) -> None:
        by_name = sorted(recordings, key=lambda recording: recording.name)
        Item.objects.bulk_create(Item(study=self.study, recording=r, role=role) for r in by_name)

    def condition(self, name: str, steps: str = "", **fields: Any) -> Condition:
        return Condition.objects.create(study=self.study, name=name, steps=steps, **fields)

    def group(self, name: str, listeners: int) -> Group:
        return Group.objects.create(study=self.study, name=name, listeners=listeners)

    def block(
        self, group: Group, name: str, conditions: Sequence[Condition], trials: int, **fields: Any
    ) -> None:
        block = Block.objects.create(
            group=group, number=group.blocks.count() + 1, name=name, trials=trials, **fields
        )
        block.conditions.set(conditions)


@dataclass(frozen=True)
class Template:
    name: str
    title: str
    summary: str
    listener_title: str
    """Says nothing of the hypothesis."""
    instructions: str
    fill: Callable[[Draft], None]
    question: str = ""
    """Of its rating trials, if it is not the task's own."""
    max_corpora: int = 1
    compares_systems: bool = False
    """Its corpora are parallel, one for each system, with the reference first."""

    def words(self, language: str) -> dict[str, str]:
        """What listeners read: the question, and the study's fields."""
        english = {"title": self.listener_title, "consent": CONSENT, "instructions": self.instructions}
        with override(language):
            return {name: gettext(text) for name, text in (english | {"question": self.question}).items()}
