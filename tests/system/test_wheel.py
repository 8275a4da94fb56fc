"""Build the wheel, install it far from the checkout, and use it without activating anything."""

import json
import os
import subprocess
import sys

from invpac.publishing import ROOT


def test_the_wheel_works_on_its_own(tmp_path):
    outside = {k: v for k, v in os.environ.items() if k not in ("JUPYTER_PATH", "VIRTUAL_ENV")}

    def run(*command, succeeds=True):
        done = subprocess.run(command, cwd=tmp_path, env=outside, capture_output=True, text=True)
        assert (done.returncode == 0) == succeeds, done.stderr[-3000:]
        return done

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "env")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    install = ["env/bin/pip", "install", "-q", "-c", ROOT / "requirements.txt"]
    invpac = tmp_path / "env" / "bin" / "invpac"

    run(*install, wheel)
    found = json.loads(run(invpac, "report", ROOT / "tests/data/birds.csv", "--json").stdout)
    assert (found["dim"]["lower"], found["mu"]["upper"]) == (3, "3/2")
    assert "theorem-2" in run(invpac, "list").stdout
    assert "invpac[book]" in run(invpac, "run", "theorem-2", succeeds=False).stderr

    run(*install, f"{wheel}[book]")
    run(invpac, "run", "theorem-2", "-p", "d", "3")
    assert "vc_ao = 3" in (tmp_path / "theorem-2.out.ipynb").read_text(encoding="utf-8")
    refusal = run(invpac, "run", "theorem-2", "-p", "d", "0", "-o", "no.ipynb", succeeds=False)
    assert len(refusal.stderr.splitlines()) == 1
    assert not (tmp_path / "no.ipynb").exists()
    run(invpac, "build", "site")
    assert (tmp_path / "site" / "book" / "digits.html").exists()
    assert (tmp_path / "site" / "claims.json").exists()
