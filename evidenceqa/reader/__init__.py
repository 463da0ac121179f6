"""The study reader: one pass of one encoder over a title and abstract gives its arms and its findings.

tokens ─► network ─► decoding, arms ─► claims, figures, checks ─► calibration ─► reading
"""
