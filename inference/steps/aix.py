from inference import aix
from inference.audio import Audio, wsola
from inference.errors import UserError
from inference.params import Param
from inference.steps.base import Context, Step, Values, file_digest


class Aix(Step):
    name = "aix"
    version = 2
    title = "AIx Speed"
    params = (
        Param(
            "rate",
            float,
            "Input duration over output duration. Leave it out to let the model pick.",
            None,
            aix.SLOWEST,
            aix.FASTEST,
            unit="×",
        ),
        Param("clarity", float, "With no rate: 0 is fastest and 1 is clearest.", aix.CLARITY, 0, 1),
        Param("adjuster", str, "One from `listenlab train`, in place of the English one.", asset="adjuster"),
    )

    def check(self, values: Values) -> None:
        if values["rate"] is not None and values["clarity"] != aix.CLARITY:
            raise UserError("give either rate or clarity, since clarity picks the rate")

    def apply(self, audio: Audio, values: Values, context: Context) -> Audio:
        adjuster = context.assets("adjuster", values["adjuster"]) if values["adjuster"] else None
        speech = audio.mono(aix.RATE)
        if not len(speech):  # too short to survive resampling
            return wsola.render(audio, wsola.constant_map(audio.duration, values["rate"] or 1))
        time_map = aix.plan([speech], values["rate"], adjuster=adjuster, clarity=values["clarity"])
        # Resampling rounds the duration.
        return wsola.render(audio, time_map * (audio.duration / time_map[-1, 0]))

    def describe(self, values: Values) -> str:
        adjuster = f"the adjuster “{values['adjuster']}”" if values["adjuster"] else "its English adjuster"
        overall = (
            f"Each recording was played at {values['rate']:g} times its original speed overall"
            if values["rate"]
            else f"The model chose each recording's overall speed (clarity {values['clarity']:g}) and "
            "slowed the words that its recogniser lost"
        )
        return (
            "Speech was sped up with Listenlab's version of AIx Speed (Kawamura and Rekimoto 2023, "
            f"doi:10.1145/3582700.3582722) and {adjuster}, which gives each 20 ms a speed of its own. "
            f"{overall}. Pitch was kept by {wsola.METHOD}."
        )

    def speed(self, values: Values) -> float | None:
        return values["rate"]

    def weights(self, values: Values) -> list[str]:
        # An adjuster's file names its recogniser's revision, so the hash covers both.
        return [] if values["adjuster"] else [file_digest(aix.SHIPPED_ADJUSTER)]
