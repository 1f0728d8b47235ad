"""The codes of docs/packed.md, read from a string of bits."""

from ._errors import DamagedData

MAX_NUMBER = 2**53 - 1
_QUIET_LEVEL = 6
_MAX_LEVEL = 2**28


def expect(condition: bool, problem: str) -> None:
    if not condition:
        raise DamagedData(f"packed data is damaged: {problem}")


class Bits:
    """It keeps them as text, in which Python finds a 1 and reads a run of digits faster than it can shift."""

    __slots__ = ("at", "digits", "size")

    def __init__(self, data: bytes) -> None:
        self.size = 8 * len(data)
        self.digits = format(int.from_bytes(data, "big"), f"0{self.size}b") if data else ""
        self.at = 0

    def bits(self, count: int) -> int:
        start = self.at
        self.at += count
        expect(self.at <= self.size, "it ends too soon")
        return int(self.digits[start : self.at], 2) if count else 0

    def flag(self) -> bool:
        self.at += 1
        expect(self.at <= self.size, "it ends too soon")
        return self.digits[self.at - 1] == "1"

    def number(self, order: int = 0) -> int:
        one = self.digits.find("1", self.at, self.at + 56)
        zeros = one - self.at
        if zeros > 2:
            self.at = one + zeros - 1 + order
            value = int(self.digits[one : self.at], 2) + (1 << order)
        else:
            self.at = one + 1 + order
            value = (zeros << order) + int(self.digits[one + 1 : self.at] or "0", 2)
        if one < 0 or self.at > self.size or value > MAX_NUMBER:
            expect(False, "it ends too soon, or holds a number past 2^53")
        return value

    def signed(self, order: int = 0) -> int:
        folded = self.number(order)
        return (folded >> 1) ^ -(folded & 1)

    def count(self) -> int:
        """Of items that each take a bit or more."""
        count = self.number()
        expect(count <= self.size - self.at, "it counts more than it can hold")
        return count

    def id_after(self, previous: int) -> int:
        value = previous + 1 + self.number()
        expect(value <= MAX_NUMBER, "an id is past 2^53")
        return value

    def ids(self) -> list[int]:
        ids = [0]
        for _ in range(self.count()):
            ids.append(self.id_after(ids[-1]))
        return ids[1:]

    def align(self) -> None:
        self.at += -self.at % 8

    def adaptive(self, level: int, count: int) -> tuple[int, list[int]]:
        """Gives the next level, and the values."""
        if level < _QUIET_LEVEL and not self.flag():
            return level >> 1, [0] * count
        values = []
        for _ in range(count):
            folded = self.number((level >> 4).bit_length())
            values.append((folded >> 1) ^ -(folded & 1))
            level = min((3 * level + 8 * folded) >> 2, _MAX_LEVEL)
        return level, values
