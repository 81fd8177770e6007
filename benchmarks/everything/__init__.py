"""Times every command, page and API route on a usual input and on one ten times the size."""
