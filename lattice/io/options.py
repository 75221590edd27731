"""What a user can say about a file, and how messages name each setting."""

from dataclasses import dataclass

from partlat.lattice.errors import InputError


@dataclass(frozen=True)
class Options:
    """The settings that decide how a file is laid out. None leaves one to the file."""

    format: str | None = None
    id: str | bool | None = None
    header: bool | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    skip: int | None = None
    comments: bool | None = None
    totals: bool | None = None
    # Columns that the user asked for by name, and so are neither ids nor measurements.
    named: tuple[str, ...] = ()
    noise: tuple[str, ...] = ()
    as_flags: bool = False

    def say(self, name: str, value: object = ...) -> str:
        """A setting as its user would type it.

        >>> Options().say("header", False), Options(as_flags=True).say("header", False)
        ('header=False', '--no-header')
        """
        if not self.as_flags:
            return f"`{name}`" if value is ... else f"{name}={value!r}"
        if isinstance(value, bool) or value is ...:
            return f"--no-{name}" if value is False else f"--{name}"
        return f"--{name} {value}"

    def two_ways(self, doubt: str, name: str) -> InputError:
        """The refusal to guess, where a yes or a no settles it."""
        return InputError(
            f"{doubt}. Pass {self.say(name, True)} if so, or {self.say(name, False)} if not"
        )
