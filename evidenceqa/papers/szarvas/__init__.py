"""Szarvas (2008), on hedges. docs/hedging.md has the results.

| Section | Module |
|---|---|
| 2.1 and 2.2, training data without labels | ``bootstrap`` |
| 2.3 and 2.4, selecting keywords | ``learning`` |
| 3.1, the keyword list and Table 2 | ``keywords``, ``stages`` |
| Radiology reports | ``radiology`` |
| Every experiment, and its figures | ``experiments``, ``tables`` |
"""
