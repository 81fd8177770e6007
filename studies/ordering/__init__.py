"""Who hears what, in which order. Plain functions over ids."""

from studies.ordering.orders import ORDERS, arrival_order, item_orders
from studies.ordering.plan import BlockPlan, PlannedTrial, plan_group

__all__ = ["ORDERS", "BlockPlan", "PlannedTrial", "arrival_order", "item_orders", "plan_group"]
