#!/usr/bin/env python3
"""Compiles the programs that the tests wrote for absent GPUs, and reports the spills.

Usage: compile.py FOLDER, which tests/offline/run has prepared.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
KERNEL_NAME = r"KERNEL\s+void\s+(\w+)"
ONLY_FOR_CPUS = "formats/spmv/csr_runs.cl"
ONLY_IN_DOUBLE = "amg/precision.cl"
# These may not spill in a real type with 32-bit indices.
HOT = re.compile(
    r"csr_\w+|coo_spans|s?ell_rows|multiply_\w+|\w+_by_(merging|hashing|bitmap)|sum_products"
    r"|decode_rows|sum_gathered|solve_(slices|batches|tiles)|factorise"
    r"|(cg|gmres|bicgstab|minres)_\w+|eliminate_block|update_panel|form_contribution|extend_add"
)

Spills = dict[str, int]


@dataclass
class Job:
    """One program for one GPU."""

    tools: Path
    gpu: str
    source: Path
    scratch: Path

    def run(self, *command: str | Path) -> str:
        libraries = self.tools / "intel/usr/lib/x86_64-linux-gnu"
        done = subprocess.run(
            command,
            cwd=self.scratch,
            env=os.environ | {"LD_LIBRARY_PATH": str(libraries)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{self.source} does not compile for {self.gpu}:\n{done.stdout}")
        return done.stdout

    @property
    def options(self) -> str:
        return (self.source.parent / "options").read_text(encoding="utf-8")

    def clang(self, *flags: str) -> str:
        """Returns the output's text, unless that is bitcode."""
        self.run("clang-15", "-x", "cl", *self.options.split(), *flags, self.source, "-o", "out")
        return "" if "-emit-llvm" in flags else (self.scratch / "out").read_text(encoding="utf-8")


def for_amd(job: Job) -> Spills:
    library = "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
    code = job.clang("-target", "amdgcn-amd-amdhsa", f"-mcpu={job.gpu}", library, "-O3", "-S")
    found = re.findall(r"\.name: +(\w+)\n +\.private_segment_fixed_size: (\d+)", code)
    return {name: int(size) for name, size in found}


def for_intel(job: Job) -> Spills:
    ocloc = job.tools / "intel/usr/bin/ocloc"
    log = job.run(
        ocloc, "compile", "-file", job.source, "-device", job.gpu, "-options", job.options
    )
    found = re.findall(r"kernel (\w+) +compiled SIMD(\d+) .* spilled around (\d+)", log)
    register = 64 if job.gpu == "pvc" else 32
    return {name: int(count) * register for name, _, count in found}


def for_nvidia(job: Job) -> Spills:
    """Clang passes the inline PTX on unread, so NVIDIA's assembler is the judge of that."""
    library = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/nvptx64--nvidiacl.bc"]
    code = job.clang("-target", "nvptx64--nvidiacl", "-march=sm_80", *library, "-O3", "-S")
    # The oldest card and PTX that get this code.
    card = "sm_90" if "m16n8k8" in code else "sm_80" if "m8n8k4" in code else "sm_70"
    version = "7.8" if card == "sm_90" else "7.4"
    code = re.sub(r"\.version .*\n\.target .*", f".version {version}\n.target {card}", code)
    (job.scratch / "k.ptx").write_text(code, encoding="utf-8")
    ptxas = job.tools / "python/nvidia/cuda_nvcc/bin/ptxas"
    log = job.run(ptxas, "-v", "-c", "-arch", card, "k.ptx")
    found = re.findall(r"properties for (\w+)\n.*?(\d+) bytes stack frame", log)
    return {name: int(size) for name, size in found}


def for_spirv(job: Job) -> Spills:
    job.clang("-target", "spir64", "-O0", "-Xclang", "-no-opaque-pointers", "-emit-llvm", "-c")
    job.run("llvm-spirv-15", "--spirv-max-version=1.3", "out", "-o", "k.spv")
    job.run("spirv-val", "k.spv")
    return {}


COMPILERS: dict[str, Callable[[Job], Spills]] = {
    "gfx90a": for_amd,
    "gfx1030": for_amd,
    "dg2": for_intel,
    "pvc": for_intel,
    "nvidia": for_nvidia,
    "apple": for_spirv,
    "mali": for_spirv,
    "rusticl": for_spirv,
}


def is_usual(text: str) -> bool:
    return "IS_COMPLEX 0" in text and "typedef uint index_t" in text


def chosen_programs(folder: Path) -> list[Path]:
    """Enough that each kernel file occurs with each value of each switch that it has had."""
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.cl"))}
    # This file converts to double, so no device without that is ever given it.
    texts = {p: t for p, t in texts.items() if "IS_DOUBLE 1" in t or ONLY_IN_DOUBLE not in t}
    seen: set[tuple[str, str]] = set()
    chosen = []
    for path in sorted(
        texts, key=lambda path: (not is_usual(texts[path]), "IS_DOUBLE 0" in texts[path])
    ):
        own = texts[path].rpartition("#line")[2].split('"')[1]
        preamble = texts[path].partition("#line")[0]
        switches = re.findall(
            r"#define ((?!IS_(?:COMPLEX|DOUBLE|INTEGER))\w+ [01]|MATRIX_UNIT_ROWS \d+)\n", preamble
        )
        features = {(own, each) for each in switches + re.findall(KERNEL_NAME, texts[path])}
        if not features <= seen:
            seen |= features
            chosen.append(path)
    return chosen


def faults_of(tools: Path, gpu: str) -> Iterator[str]:
    def compiled(source: Path) -> Spills | str:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                return COMPILERS[gpu](Job(tools, gpu, source, Path(scratch)))
            except RuntimeError as failure:
                return str(failure)

    programs = chosen_programs(tools / "programs" / gpu)
    files = set(KERNELS.rglob("*.cl")) - {KERNELS / ONLY_FOR_CPUS, KERNELS / ONLY_IN_DOUBLE}
    every = "".join(path.read_text(encoding="utf-8") for path in files)
    missing = set(re.findall(KERNEL_NAME, every))
    spills: Spills = {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for source, result in zip(programs, pool.map(compiled, programs), strict=True):
            text = source.read_text(encoding="utf-8")
            missing -= set(re.findall(KERNEL_NAME, text))
            if isinstance(result, str):
                yield result
                continue
            for name, size in result.items():
                spills[name] = max(size, spills.get(name, 0))
                if size != 0 and HOT.fullmatch(name) and is_usual(text):
                    yield f"{name} of {source} spills {size} bytes on {gpu}"
    listed = ", ".join(f"{name} {size}" for name, size in sorted(spills.items()) if size != 0)
    print(f"{gpu}: {len(programs)} programs. Bytes spilled: {listed or 'none'}", flush=True)
    if missing:
        yield f"no program for {gpu} has {', '.join(sorted(missing))}"


def main() -> None:
    tools = Path(sys.argv[1]).resolve()
    faults = [fault for gpu in sys.argv[2:] or COMPILERS for fault in faults_of(tools, gpu)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
