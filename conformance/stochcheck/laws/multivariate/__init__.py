"""The families whose parameters are arrays."""
