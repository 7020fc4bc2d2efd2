"""The families that are laws of their own. Each gets all its checks from its declaration."""
