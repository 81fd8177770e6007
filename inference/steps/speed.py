from inference.audio import Audio, wsola
from inference.params import Param
from inference.steps.base import Context, Step, Values


class Speed(Step):
    name = "speed"
    title = "Constant speed"
    params = (Param("rate", float, "Input duration over output duration.", 2.0, 0.25, 4, unit="×"),)

    def apply(self, audio: Audio, values: Values, context: Context) -> Audio:
        return wsola.render(audio, wsola.constant_map(audio.duration, values["rate"]))

    def describe(self, values: Values) -> str:
        return (
            f"Speech was played at a constant {values['rate']:g} times its original speed, with its "
            f"pitch kept, by {wsola.METHOD}."
        )

    def speed(self, values: Values) -> float:
        return float(values["rate"])
