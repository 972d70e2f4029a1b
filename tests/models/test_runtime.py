"""What we rely on in ONNX Runtime."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from threading import Event, Semaphore

import pytest

from sts.alignment.lexicon import MODELS
from sts.models.shipped.runtime import in_threads
from tests.support import require


def test_telemetry_is_off_before_onnx_runtime_starts():
    code = """
import os, sys
import sts.models.shipped.accurate as model
assert "onnxruntime" not in sys.modules
model.AccurateScorer.shipped(None)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    subprocess.run([sys.executable, "-c", code], env=unset, check=True)


def test_the_weights_suit_old_runtimes_and_processors():
    require(find_spec("onnx"), "the train extra")
    import onnx

    products = 0
    for path in MODELS.glob("*/*.onnx"):
        model = onnx.load(path, load_external_data=False)
        assert model.ir_version <= 10 and model.opset_import[0].version <= 21  # ONNX Runtime 1.20
        weights = {tensor.name: tensor for tensor in model.graph.initializer}
        assert not any(tensor.external_data for tensor in weights.values())
        for node in model.graph.node:
            if node.op_type == "MatMulIntegerToFloat":
                # Without VNNI, x86 adds two products with a byte in 16 bits.
                largest = abs(onnx.numpy_helper.to_array(weights[node.input[1]]).astype(int)).max()
                assert 2 * 255 * largest < 2**15
                products += 1
    assert products


def test_threads_keep_the_order_and_pass_on_an_error(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert in_threads(lambda n: sum(in_threads(abs, [n, -n])), iter(range(200))) == [
        2 * n for n in range(200)
    ]
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda n: 1 / n, [2, 1, 0, 3])


def test_a_caller_does_not_wait_for_another_s_jobs(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    started, release = Semaphore(0), Event()

    def stuck(_):
        started.release()
        return release.wait(30)

    with ThreadPoolExecutor(1) as other:
        long_batch = other.submit(in_threads, stuck, range(4))
        assert started.acquire(timeout=30) and started.acquire(timeout=30)
        assert in_threads(abs, [-1, -2, -3]) == [1, 2, 3]
        release.set()
        assert long_batch.result() == [True] * 4
