"""The record of a run, and its renderers. Every format derives from the record alone."""
