"""Memory for the ``anthropic``, ``openai`` and ``langchain`` packages.

Each module here imports its SDK, which the extra of the same name installs.
"""
