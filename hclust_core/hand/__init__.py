"""Correct working by hand: every result that rounding at each step can produce.

`intervals` rounds bounds, `source` describes the data, `tables` updates rounded tables, `methods`
lists the tables that a student may keep, and `workings` compares answers with them.
"""
