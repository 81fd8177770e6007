"""The pages between consent and the first trial."""

from studies.models import Participant, Study

Stage = Participant.Stage
# Screening questions come first, so that nobody sets up headphones only to be turned away.
ORDER = [Stage.QUESTIONNAIRE, Stage.SOUND_CHECK, Stage.HEADPHONES, Stage.INSTRUCTIONS, Stage.TRIALS]


def stage_after(study: Study, stage: str | None) -> str:
    later = ORDER if stage is None else ORDER[ORDER.index(Stage(stage)) + 1 :]
    return next(candidate for candidate in later if _has(study, candidate)).value


def _has(study: Study, stage: str) -> bool:
    if stage == Stage.QUESTIONNAIRE:
        return study.questions.exists()
    return stage != Stage.HEADPHONES or bool(study.headphone_check)
