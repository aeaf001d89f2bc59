"""`energy-ls rule`."""

import argparse
import json
import sys

from energy_ls.report.rule_page import rule_page
from energy_ls.rules.catalogue import Rule, all_rules, find_rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="ID", help="the rule to explain (default: list them all)")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    rules = [find_rule(arguments.rule)] if arguments.rule else list(all_rules().values())
    if arguments.format == "json":
        print(json.dumps({"schema": 1, "rules": [_as_json(each) for each in rules]}, indent=2))
    elif not arguments.rule:
        width = max(len(each.id) for each in rules)
        for each in rules:
            off = "" if each.on_by_default else " Off unless selected."
            print(f"{each.id:{width}}  {each.severity.value:7}  {each.summary}{off}")
    elif sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        console = Console()
        console.print(Markdown(rule_page(rules[0]), code_theme="ansi_dark"), width=min(console.width, 120))
    else:
        print(rule_page(rules[0]), end="")
    return 0


def _as_json(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "severity": rule.severity.value,
        "on_by_default": rule.on_by_default,
        "summary": rule.summary,
        "manual": rule.manual,
    }
