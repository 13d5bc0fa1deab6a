#!/usr/bin/env python3
"""Times hipblaslt_ext::GroupedGemm beside PyTorch's grouped products, on mixture-of-experts layers.

Needs an NVIDIA GPU, PyTorch 2.8 or later, and g++. docs/bench.md has the method.
"""

import argparse
import ctypes
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
DEVICE = "cuda"
WORKSPACE_BYTES = 32 << 20
CACHE_MULTIPLE = 3
LEAST_ROUNDS, MOST_ROUNDS = 3, 21
# The device waits this long while the host queues the timed calls, so that none of them waits for the host.
HEAD_START_CYCLES = 10_000_000
# Of a token's result, in the Euclidean norm. Each side rounds to bf16, and fast FP8 sums lose about as much again.
TOLERANCE = 2.0**-6


@dataclass(frozen=True)
class Model:
    name: str
    experts: int
    active: int  # for each token
    hidden: int
    intermediate: int


MODELS = (
    Model("mixtral", 8, 2, 4096, 14336),
    Model("deepseek-v3-eighth", 32, 1, 7168, 2048),
    Model("deepseek-v2-lite", 64, 6, 2048, 1408),
    Model("qwen3-30b", 128, 8, 2048, 768),
    Model("deepseek-v3", 256, 8, 7168, 2048),
)


@dataclass(frozen=True)
class Rows:
    """Random normal rows, in bf16, or in E4M3 with a scale each."""

    values: torch.Tensor
    scales: torch.Tensor | None

    @staticmethod
    def draw(shape: tuple[int, ...], is_fp8: bool) -> "Rows":
        values = torch.randn(shape, dtype=torch.bfloat16, device=DEVICE)
        if not is_fp8:
            return Rows(values, None)
        return Rows(values.to(torch.float8_e4m3fn), torch.rand(shape[:-1], device=DEVICE) + 0.5)


class Description(ctypes.Structure):
    """As layer.cpp has it."""

    _fields_ = [
        *((name, ctypes.c_int64) for name in ("experts", "outputs", "inputs", "fast_accum", "workspace_bytes")),
        *(
            (name, ctypes.c_void_p)
            for name in ("counts", "weights", "tokens", "result", "weight_scales", "token_scales", "workspace")
        ),
    ]


Product = Callable[[], torch.Tensor]


class Library:
    """libhipblaslt, through layer.cpp."""

    def __init__(self, folder: Path) -> None:
        headers = ROOT / "library/api/hipblaslt/include"
        with tempfile.TemporaryDirectory() as scratch:
            module = Path(scratch) / "layer.so"
            command = ["g++", "-std=c++17", "-shared", "-fPIC", f"-I{headers}", str(HERE / "layer.cpp")]
            command += [str(folder / "libhipblaslt.so.1"), f"-Wl,-rpath,{folder}", "-o", str(module)]
            subprocess.run(command, check=True)
            self.calls = ctypes.CDLL(str(module))
        self.calls.layer_record_bytes.restype = ctypes.c_size_t
        self.calls.layer_create.restype = ctypes.c_void_p
        self.calls.layer_create.argtypes = self.calls.layer_run.argtypes = [ctypes.c_void_p] * 3
        self.calls.layer_destroy.argtypes = [ctypes.c_void_p]
        self.workspace = torch.empty(WORKSPACE_BYTES, dtype=torch.uint8, device=DEVICE)
        self.handle = ctypes.c_void_p()
        if status := self.calls.hipblasLtCreate(ctypes.byref(self.handle)):
            sys.exit(f"hipblasLtCreate gave status {status}")

    @contextmanager
    def product(self, weights: Rows, tokens: Rows, counts: torch.Tensor, fast_accum: bool) -> Iterator[Product]:
        experts, outputs, inputs = weights.values.shape
        result = torch.full((len(tokens.values), outputs), math.nan, dtype=torch.bfloat16, device=DEVICE)
        tensors = (counts, weights.values, tokens.values, result, weights.scales, tokens.scales, self.workspace)
        addresses = (None if tensor is None else tensor.data_ptr() for tensor in tensors)
        layer = Description(experts, outputs, inputs, fast_accum, WORKSPACE_BYTES, *addresses)
        records = torch.zeros(experts * self.calls.layer_record_bytes(), dtype=torch.uint8)
        gemm = self.calls.layer_create(self.handle, ctypes.addressof(layer), records.data_ptr())
        if not gemm:
            sys.exit("HIPBLASLT_LOG_LEVEL=1 says why")
        records = records.to(DEVICE)
        stream = torch.cuda.current_stream().cuda_stream

        def run() -> torch.Tensor:
            if status := self.calls.layer_run(gemm, records.data_ptr(), stream):
                sys.exit(f"GroupedGemm::run gave status {status}; HIPBLASLT_LOG_LEVEL=1 says why")
            return result

        try:
            yield run
        finally:
            self.calls.layer_destroy(gemm)


def torch_product(weights: Rows, tokens: Rows, counts: torch.Tensor, fast_accum: bool) -> Product:
    """PyTorch takes the tokens by rows, each expert's weights by columns, and where each expert's tokens end."""
    ends = counts.cumsum(0).to(torch.int32).to(DEVICE)
    columns = weights.values.transpose(1, 2)
    token_scales, weight_scales = tokens.scales, weights.scales
    if token_scales is None or weight_scales is None:
        return lambda: torch._grouped_mm(tokens.values, columns, offs=ends)
    return lambda: torch._scaled_grouped_mm(
        tokens.values,
        columns,
        token_scales,
        weight_scales,
        offs=ends,
        out_dtype=torch.bfloat16,
        use_fast_accum=fast_accum,
    )


def route(model: Model, tokens: int, multiple: int) -> torch.Tensor:
    """Each expert's count of tokens. Their popularity is log-normal, and every eighth expert gets none."""
    generator = torch.Generator().manual_seed(model.experts)
    popularity = (0.7 * torch.randn(model.experts, generator=generator)).exp()
    popularity[3::8] = 0
    chosen = torch.multinomial(popularity.repeat(tokens, 1), model.active, generator=generator)
    counts = torch.bincount(chosen.flatten(), minlength=model.experts)
    return (counts + multiple - 1) // multiple * multiple


def time_in_turns(products: tuple[Product, ...], rounds: int, flush: torch.Tensor) -> list[float]:
    """Each product's median, in microseconds. Before each call, reading `flush` empties the L2 cache."""
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(rounds * len(products))]
    torch.cuda._sleep(HEAD_START_CYCLES)
    for (start, stop), product in zip(events, products * rounds):
        flush.sum()
        start.record()
        product()
        stop.record()
    torch.cuda.synchronize()
    times = [1e3 * start.elapsed_time(stop) for start, stop in events]
    return [statistics.median(times[i :: len(products)]) for i in range(len(products))]


def worst_difference(found: torch.Tensor, expected: torch.Tensor) -> float:
    """NaN if either has one."""
    wide = expected.float()
    return float(((found.float() - wide).norm(dim=1) / wide.norm(dim=1)).max())


def compare(ours: Product, theirs: Product, milliseconds: float, flush: torch.Tensor) -> tuple[float, float, float]:
    """Our microseconds, PyTorch's, and how far the results differ after the timed calls."""
    result = ours()
    expected = theirs()
    both = sum(time_in_turns((ours, theirs), 1, flush))
    rounds = max(LEAST_ROUNDS, min(int(1e3 * milliseconds / both), MOST_ROUNDS))
    result.fill_(math.nan)
    our_time, their_time = time_in_turns((ours, theirs), rounds, flush)
    return our_time, their_time, worst_difference(result, expected)


def layers(models: list[str]) -> Iterator[tuple[Model, str, int, int]]:
    """The two products of an expert, with their outputs and inputs. The first is its gate and its up projection."""
    for model in MODELS:
        if model.name in models:
            yield model, "up", 2 * model.intermediate, model.hidden
            yield model, "down", model.hidden, model.intermediate


def run_type(library: Library, kind: str, options: argparse.Namespace) -> bool:
    """Prints a line for each case, and the summary. Returns whether all results agree."""
    cache_bytes = torch.cuda.get_device_properties(0).L2_cache_size
    flush = torch.zeros(CACHE_MULTIPLE * cache_bytes // 4, dtype=torch.float32, device=DEVICE)
    is_fp8, fast_accum = kind != "bf16", kind == "f8fast"
    ratios: list[tuple[float, str]] = []
    agrees = True
    for model, part, outputs, inputs in layers(options.models):
        weights = Rows.draw((model.experts, outputs, inputs), is_fp8)
        for batch in options.tokens:
            counts = route(model, batch, options.multiple)
            rows = int(counts.sum())
            tokens = Rows.draw((rows, inputs), is_fp8)
            with library.product(weights, tokens, counts, fast_accum) as ours:
                our_time, their_time, difference = compare(
                    ours, torch_product(weights, tokens, counts, fast_accum), options.time_ms, flush
                )
            is_right = difference <= TOLERANCE
            agrees &= is_right
            if is_right:
                ratios.append((their_time / our_time, f"{model.name} {part} with {batch} tokens"))
            print(
                f"{kind},{model.name},{part},{batch},{model.experts},{int((counts == 0).sum())},{int(counts.max())},"
                f"{outputs},{inputs},{our_time:.1f},{2e-6 * rows * outputs * inputs / our_time:.4g},{their_time:.1f},"
                f"{difference:.1e},{f'{ratios[-1][0]:.3f}' if is_right else 'WRONG'}",
                flush=True,
            )
        del weights
    if ratios:
        median = statistics.median(ratio for ratio, _ in ratios)
        worst, where = min(ratios)
        print(f"# {kind}, median of {len(ratios)}: {median:.3f} times the speed of PyTorch")
        print(f"# {kind}, worst of {len(ratios)}: {worst:.3f} times the speed of PyTorch, on {where}")
    return agrees


def main() -> int:
    names = [model.name for model in MODELS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lib", type=Path, default=ROOT / "build/lib", help="the folder of libhipblaslt.so.1")
    parser.add_argument("--types", nargs="+", choices=("bf16", "f8", "f8fast"), default=["bf16", "f8"])
    parser.add_argument("--models", nargs="+", choices=names, default=names)
    parser.add_argument("--tokens", nargs="+", type=int, default=[32, 4096], help="before routing")
    parser.add_argument("--multiple", type=int, default=1, help="round each expert's tokens up to a multiple of this")
    parser.add_argument("--time_ms", type=float, default=100, help="for each case")
    options = parser.parse_args()
    if min(*options.tokens, options.multiple) < 1:
        parser.error("--tokens and --multiple must be above 0")
    torch.manual_seed(0)
    library = Library(options.lib.resolve())
    print(f"# {torch.cuda.get_device_name(0)}, PyTorch {torch.__version__}")
    print("type,model,part,tokens,experts,empty,largest_n,m,k,us,tflops,torch_us,difference,ratio")
    verdicts = [run_type(library, kind, options) for kind in options.types]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
