"""A checkout drives a Dask worker that runs the wheel. It builds the wheel, so it runs only when named."""

import os
import subprocess
import sys
import zipfile

import pandas as pd
from distributed import Client, LocalCluster

import assortlab as al
from tests.support.dashboard import PATIENCE, ROOT
from tests.support.studies import GATED, GATED_PLUGIN, write_study


def test_a_worker_that_has_only_the_wheel_gives_the_same_table(tmp_path):
    subprocess.run([sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    (plugin := tmp_path / "plugin.py").write_text(GATED_PLUGIN)
    study = write_study(tmp_path, GATED, classifiers=["prior-wvrn-none", "gated"])
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    al.plugins.load(plugin)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, protocol="tcp") as cluster:
        words = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--nthreads=1", "--no-nanny"]
        with subprocess.Popen([*words, *loopback], cwd=site, env=os.environ | {"PYTHONPATH": str(site)}) as worker:
            try:
                with Client(cluster) as client:
                    client.wait_for_workers(1, timeout=PATIENCE)
                    there = al.sweeps.run(study, scheduler=cluster.scheduler_address)
                    places = client.run(eval, "__import__('assortlab').__file__, 'core' in __import__('sys').modules")
                assert list(places.values()) == [(str(site / "assortlab/__init__.py"), False)]
                pd.testing.assert_frame_equal(there, al.sweeps.run(study))
            finally:
                worker.kill()
                al.plugins.unload(plugin)
