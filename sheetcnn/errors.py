"""The one error that users are meant to see."""


class SheetcnnError(Exception):
    """Bad input or a refused job. The message is one line: the cause, then the remedy."""


def cannot_open(path: object, error: OSError) -> SheetcnnError:
    if isinstance(error, FileNotFoundError):
        return SheetcnnError(f"There is no file named {path}. Check the path.")
    return SheetcnnError(f"Cannot open {path}: {error.strerror}. Check the path.")


def quote(text: str) -> str:
    """Users' text, short and on one line, for a message."""
    text = " ".join(text.split())
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'
