"""The `invpac` command."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from invpac import publishing
from invpac.files import load_with_notes
from invpac.report import TIME_LIMIT, report


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nTry `{self.prog} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="invpac", description="What symmetry buys in PAC learning.")
    commands = parser.add_subparsers(dest="command", required=True)

    sub = commands.add_parser("report", help="measure a problem file and say what follows")
    sub.add_argument("file", help="a table with one row per point and a column named orbit")
    sub.add_argument("--json", action="store_true", help="print only JSON")
    sub.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT,
        metavar="SECONDS",
        help="after this long, give bounds (default: %(default)g; inf for no limit)",
    )

    commands.add_parser("list", help="list the chapters with their parameters")

    sub = commands.add_parser("run", help="re-run one chapter through papermill")
    sub.add_argument("chapter", help="a name from `invpac list`")
    sub.add_argument("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"))
    sub.add_argument("-o", "--output", type=Path, help="default: CHAPTER.out.ipynb")
    sub.add_argument("--force", action="store_true", help="overwrite the output")

    sub = commands.add_parser("build", help="execute the whole book and write its HTML")
    sub.add_argument("dir", type=Path, help="a new or empty folder")
    sub.add_argument("--force", action="store_true", help="write into a folder that is not empty")
    return parser


def _do(args: argparse.Namespace) -> str:
    if args.command == "report":
        if not args.time_limit >= 0:
            raise ValueError(f"--time-limit must be 0 seconds or more, not {args.time_limit:g}")
        try:
            subject, notes = load_with_notes(args.file)
        except ValueError as error:
            raise ValueError(f"{args.file}: {error}") from None
        found = replace(report(subject, args.time_limit), notes=notes)
        return found.to_json() if args.json else str(found)
    if args.command == "list":
        return "\n".join(
            f"{name:<15}" + "  ".join(f"{k}={v!r}" for k, v in publishing.parameters(path).items())
            for name, path in publishing.chapters().items()
        )
    if args.command == "run":
        name = args.chapter.removesuffix(".ipynb")
        output = args.output or Path(f"{name}.out.ipynb")
        publishing.run(name, dict(args.p), output, args.force)
        return f"Wrote {output}"
    publishing.build(args.dir, args.force)
    return f"Open {args.dir / 'index.html'}"


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        print(_do(args))
    except KeyboardInterrupt:
        print("invpac: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # a reader such as `head` has seen enough
        return 1
    except (OSError, ValueError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print("invpac:", " ".join(message.splitlines()), file=sys.stderr)
        return 1
    return 0
