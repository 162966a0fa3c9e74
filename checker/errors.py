"""The error for input that cannot be read."""

from __future__ import annotations


class InputError(Exception):
    """What is wrong, what to do about it, and where. Lines and columns count from 1."""

    def __init__(
        self, cause: str, remedy: str, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(cause, remedy, line, column)
        self.cause, self.remedy, self.line, self.column = cause, remedy, line, column

    @classmethod
    def at(cls, cause: str, remedy: str, text: str, offset: int) -> InputError:
        """The error for the character at this offset of the text."""
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        return cls(cause, remedy, line, column)

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}"


UNDECODED = "\ufffd"  # stands for a byte of a file that could not be decoded


def undecoded() -> InputError:
    cause = "a character of this formula could not be decoded, since it is not in UTF-8"
    return InputError(cause, "save the file in UTF-8, or type the character again")
