"""Spring AI 1.1.3's DeepSeek adapter in Python. Start reading at `model.py`."""
