"""LangChain4j 1.19.0's AI Services in Python. Start reading at `service.py`."""
