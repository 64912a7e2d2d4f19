"""Measure the package beside its peers, in one run. Run it on an otherwise idle machine.

    .venv/bin/python scripts/benchmark.py               # everything: about 80 minutes
    .venv/bin/python scripts/benchmark.py iteration     # or only the parts named

It prints Markdown tables. The status is 1 if some peer's answer differs from ours.
"""

import argparse
import os
import sys
from pathlib import Path

# These would hold the peers' BLAS below its best. They must go before NumPy loads.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)


def main() -> None:
    """Run the parts that the command line names."""
    from benchmarks import (
        bridge,
        calls,
        footprint,
        imputation,
        iteration,
        quality,
        rates,
        real_data,
        results,
        search_speed,
    )

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    options: argparse.Namespace
    parts = {
        "iteration": lambda: iteration.per_iteration(not options.sklearn_only, options.chart),
        "threads": iteration.threads_and_rate,
        "calls": lambda: calls.calls(options.only),
        "bridge": bridge.bridge,
        "startup": footprint.startup,
        "scale": footprint.scale,
        "search": lambda: quality.search(options.problems),
        "searching": search_speed.search_speed,
        "demo": quality.demo_seeds,
        "mclust": lambda: real_data.beside_mclust(options.data),
        "models": real_data.from_one_start,
        "options": real_data.beside_own_options,
        "one": quality.one_gaussian,
        "outliers": quality.robustness,
        "awkward": quality.awkward_inputs,
        "rates": lambda: rates.rates(options.sets),
        "impute": imputation.imputation,
        "bootstraps": results.bootstraps,
        "classifier": results.classifier,
        "sums": results.sums,
    }
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--sklearn-only", action="store_true", help="leave out the other peers")
    parser.add_argument("--chart", type=Path, help="draw the chart, such as docs/images/speed.png")
    parser.add_argument("--only", default="", help="part of a call's name, for 'calls'")
    parser.add_argument("--data", type=Path, nargs="*", default=(), help="more files, for 'mclust'")
    parser.add_argument("--problems", type=int, default=100, help="of each family, for 'search'")
    parser.add_argument("--sets", type=int, default=200, help="of each setting, for 'rates'")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        sys.exit(f"There is no part {unknown.pop()!r}. Choose from {', '.join(parts)}.")
    for name in options.parts or parts:
        print(f"\n## {name}\n", flush=True)
        parts[name]()


if __name__ == "__main__":
    main()
