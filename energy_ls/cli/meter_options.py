"""The flags with which commands choose a meter and describe its log."""

import argparse
from pathlib import Path

from energy_ls.cli.arguments import number, positive_number
from energy_ls.measure.meters.power_log import LogOptions
from energy_ls.measure.meters.rapl import POWERCAP

_DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_meter_arguments(parser: argparse.ArgumentParser) -> None:
    """Sets `rapl` to a directory and `power_log` to a file; at most one of them is not None."""
    meter = parser.add_mutually_exclusive_group()
    meter.add_argument(
        "--rapl", nargs="?", type=Path, const=POWERCAP, metavar="DIR", help=f"read Linux's RAPL counters ({POWERCAP})"
    )
    meter.add_argument("--power-log", type=Path, metavar="FILE", help="a meter's log, as CSV")
    add_log_arguments(parser)


def add_log_arguments(parser: argparse.ArgumentParser) -> None:
    log = parser.add_argument_group("what a power log may leave unsaid")
    log.add_argument("--log-column", metavar="NAME", help="the column of power, current or total energy")
    log.add_argument("--log-unit", action="append", default=[], metavar="UNIT", help="as ms, mW or uA; repeatable")
    log.add_argument("--log-volts", type=positive_number, metavar="V", help="the voltage, for a log of current alone")
    log.add_argument("--log-start", metavar="TIME", help='when it began: a date and time, epoch seconds, or "run"')
    log.add_argument("--log-offset", type=number, default=0.0, metavar="S", help="seconds to add to its times")
    log.add_argument("--decimal", choices=_DECIMAL_MARKS, help="the decimal mark, where 1,234 could be read both ways")


def log_options(arguments: argparse.Namespace) -> LogOptions:
    return LogOptions(
        column=arguments.log_column,
        units=[unit.strip() for each in arguments.log_unit for unit in each.split(",")],
        volts=arguments.log_volts,
        decimal=decimal_mark(arguments),
        start=arguments.log_start,
        offset=arguments.log_offset,
    )


def decimal_mark(arguments: argparse.Namespace) -> str | None:
    return _DECIMAL_MARKS.get(arguments.decimal)
