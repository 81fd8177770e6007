from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd


def plain_rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Rows of plain values: None for a missing one, and 3 for 3.0."""
    return zip(*(_plain(column) for _, column in table.items()), strict=True)


def _plain(column: pd.Series) -> list[Any]:
    cells = column.to_numpy(dtype=object, copy=True)
    if column.dtype.kind == "f":
        numbers = column.to_numpy()
        whole = (numbers == numbers.round()) & (np.abs(numbers) < 1e15)
        cells[whole] = numbers[whole].astype(int).astype(object)
        cells[np.isinf(numbers)] = None
    cells[column.isna().to_numpy()] = None
    return cells.tolist()
