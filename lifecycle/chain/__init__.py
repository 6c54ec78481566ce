"""Spring AI 1.1.3's core in Python, flaws included. Start reading at `client.py`."""
