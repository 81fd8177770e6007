"""The power planner."""
