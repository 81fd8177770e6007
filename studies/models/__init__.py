from studies.models.adaptation import Adaptation, AdaptedRun
from studies.models.answers import Play, Response
from studies.models.block import Block, Group
from studies.models.built import Clip, Row
from studies.models.condition import Condition
from studies.models.item import Item
from studies.models.participant import Participant
from studies.models.question import Question
from studies.models.records import ConsentVersion, Invitation, Override
from studies.models.slot import Pool, Slot
from studies.models.study import Study

__all__ = [
    "Adaptation",
    "AdaptedRun",
    "Block",
    "Clip",
    "Condition",
    "ConsentVersion",
    "Group",
    "Invitation",
    "Item",
    "Override",
    "Participant",
    "Play",
    "Pool",
    "Question",
    "Response",
    "Row",
    "Slot",
    "Study",
]
