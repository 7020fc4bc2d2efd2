"""The way of a run: plan the cases, call the subject, judge, explain, record."""
