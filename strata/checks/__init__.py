"""One question a file. A check takes a snapshot and yields findings; `health.py` lists them."""
