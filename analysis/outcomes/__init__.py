"""From a response table to what is compared: scored trials, in cells, for each task and scale."""
