"""Run chapters on 20 seeds. A failure is a false alarm, or a claim that holds only by luck."""

import sys
from itertools import product

import papermill
from joblib import Parallel, delayed

from invpac.publishing import chapters


def alarm(name, seed):
    options = {"progress_bar": False, "extra_arguments": ["--log-level=ERROR"]}
    try:
        papermill.execute_notebook(chapters()[name], None, {"seed": seed}, **options)
    except papermill.PapermillExecutionError as error:
        print(f"{name}, seed {seed}: {error.ename}: {error.evalue}", flush=True)
        return True
    return False


if __name__ == "__main__":
    runs = list(product(sys.argv[1:] or chapters(), range(1, 21)))
    alarms = sum(Parallel(n_jobs=2)(delayed(alarm)(*run) for run in runs))
    print(f"{alarms} alarms in {len(runs)} runs")
    sys.exit(alarms > 0)
