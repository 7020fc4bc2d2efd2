"""After the verdict, shrink each failure and look for a common cause."""
