"""A folder for each law: `law.py` declares it, and the modules beside that hold its cases, oracle and checks."""
