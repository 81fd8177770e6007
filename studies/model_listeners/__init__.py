"""Recognisers that adapt to a study's conditions."""
