"""The subject's side of the protocol, for Python.

These files also run under the subject's own interpreter, so they need only Python 3.8 and NumPy 1.18.
"""
