"""Niu, Zhu and Hirst, on outcomes, their polarity, and extracting sentences.

docs/replication.md has the results.

| Section | Module |
|---|---|
| 3.3, the five feature sets | ``features``; ``transformers`` for scikit-learn |
| 3.4, the outcome and polarity SVMs | ``svm``, ``training``, ``cross_validation`` |
| 4, the summariser | ``extraction``, ``training`` |
| 5, every table and figure | ``tables`` |
"""
