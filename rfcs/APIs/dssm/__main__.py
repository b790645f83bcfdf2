"""Trains a DSSM matching model from a PaddleRec config.

Example:
  export PYTHONPATH=rfcs/APIs
  python -m dssm prepare /tmp/dssm
  python -m dssm train /tmp/dssm/config.yaml
"""

import argparse
import logging
import sys
from pathlib import Path

from dssm import ConfigError, load_config, prepare, train


def main() -> int:
    parser = argparse.ArgumentParser("dssm", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    summary = "make a workspace: a config, the model, the converters and synthetic data"
    commands.add_parser("prepare", help=summary).add_argument("path", type=Path, metavar="FOLDER")
    commands.add_parser("train", help="run the executors of a config").add_argument("path", type=Path, metavar="CONFIG")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s", force=True)
    logging.getLogger("dssm").setLevel(logging.INFO)
    try:
        if options.command == "prepare":
            print(prepare(options.path))
        else:
            train(load_config(options.path), report=print)
    except (ConfigError, OSError) as error:
        print(f"dssm: {options.path}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
