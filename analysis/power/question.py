"""What the power planner is asked. The command's options and the admin's form both come from here."""

from inference.params import Param

DESIGNS = {
    "feedback": "Feedback against none, in separate groups",
    "between": "Two conditions, in separate groups",
    "within": "Two conditions, heard by the same listeners",
}
SPREADS = (
    Param("listener_sd", float, "SD between listeners.", low=0, high=1000),
    Param("item_sd", float, "SD between items.", low=0, high=1000),
    Param("trial_sd", float, "SD of a single trial, beyond listener and item.", low=0.001, high=1000),
    Param("listener_slope_sd", float, "SD of a listener's own effect in one condition.", low=0, high=1000),
    Param("item_slope_sd", float, "SD of an item's own effect in one condition.", low=0, high=1000),
)
QUESTION = (
    Param("effect", float, "The true difference to find, in points.", low=0.001, high=1000, required=True),
    Param("design", str, "What is compared.", "feedback", choices=tuple(DESIGNS)),
    Param("trials", int, "A listener's trials in one condition.", 20, low=1, high=1000),
    Param("items", int, "The items that those trials are drawn from.", 30, low=1, high=100_000),
    Param("comparisons", int, "The tests that are corrected together.", 1, low=1, high=5000),
    Param("power", float, "The wanted chance of finding the effect.", 0.8, low=0.5, high=0.99),
    *SPREADS,
    Param("simulations", int, "Simulated studies at each size.", 1000, low=50, high=5000),
    Param("seed", int, "The same seed gives the same answer.", 0, low=0, high=999_999),
)
