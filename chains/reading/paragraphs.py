import re


def tidy(content: str) -> str:
    return re.sub(r"\n\s*\n", "\n\n", content).strip()
