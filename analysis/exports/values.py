"""A table's cells, as every export writes them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd


def plain_rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(plain_values(column) for _, column in table.items()), strict=True)


def plain_values(column: pd.Series) -> list[Any]:
    """None for a missing value, and 3 for 3.0."""
    cells = column.to_numpy(dtype=object, copy=True)
    if column.dtype.kind == "f":
        numbers = column.to_numpy()
        whole = (numbers == numbers.round()) & (np.abs(numbers) < 1e15)
        cells[whole] = numbers[whole].astype(int).astype(object)
        cells[np.isinf(numbers)] = None
    cells[column.isna().to_numpy()] = None
    return cells.tolist()
