"""A command that takes no option twice. The parser would silently keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from theory.errors import InputError


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            _, _, given = self.make_parser(ctx).parse_args(args=list(args))
            for option, times in Counter(given).items():
                if times > 1 and isinstance(option, TyperOption):
                    if not (option.multiple or option.count or option.is_eager):
                        name = max(option.opts, key=len)
                        raise InputError(f"{name} is given {times} times: give it once")
        return super().parse_args(ctx, args)
