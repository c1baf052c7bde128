"""One question a file. A check takes a snapshot and yields findings; `run.py` lists them."""
