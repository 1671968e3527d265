"""Checks the layers of include/sparsecl, and that each kernel file keeps the rules of kernels/."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include" / "sparsecl"
KERNELS = ROOT / "kernels"


def texts(folder: Path, pattern: str) -> dict[Path, str]:
    return {path: path.read_text(encoding="utf-8") for path in sorted(folder.rglob(pattern))}


def layer_faults(sources: dict[Path, str]) -> Iterator[str]:
    """The architecture page's table gives the order."""
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    order = re.findall(r"`(\w+)/`", "".join(re.findall(r"^\| `\w+/`[^|]*", page, re.MULTILINE)))
    for path, text in sources.items():
        if path.parent == HEADERS:
            continue
        own = path.relative_to(HEADERS).parts[0]
        for name in re.findall(r'#include "(.+)(?<!sparsecl.hpp)"', text):
            other = (path.parent / name).resolve().relative_to(HEADERS).parts[0]
            if order.index(other) > order.index(own):
                yield f"{path} includes {name}, from a later layer"


def kernel_faults(sources: dict[Path, str], kernels: dict[Path, str]) -> Iterator[str]:
    every = "".join(kernels.values())
    hosts = "".join(sources.values())
    declared = " ".join(re.findall(r'\.constants = "(.*)"', every))
    defined = set(re.findall(r'(?:#define |define\("|pass\(")(\w+)', every + hosts))
    defined |= set(re.findall(r"\w+", declared))
    for path, text in kernels.items():
        name = path.relative_to(KERNELS)
        code = re.sub(r"//.*", "", text)
        number = text[: text.index("#line")].count("\n") + 2
        if f'#line {number} "kernels/{name.as_posix()}"' not in text:
            yield f"{path} needs #line {number} and its own name, for the compiler's messages"
        if path.parent.name == "back_ends":
            continue
        if not (HEADERS / name.parts[0]).is_dir():
            yield f"{path} is in a folder that include/sparsecl lacks"
        if re.search(r"\basm\b|intel_|NVIDIA|PTX", code):
            yield f"{path} names a vendor, where it should ask a back end for a capability"
        for tested in re.findall(r"(?:#ifn?def |defined\()(\w+)", code):
            if tested not in defined:
                yield f"{path} tests {tested}, which nothing defines"
    for constant in set(re.findall(r"[A-Z_]+", declared)):
        if not re.search(rf"\b{constant}\b", re.sub(r"\.constants = .*|//.*", "", every)):
            yield f"no kernel uses the constant {constant}"


def main() -> None:
    sources = texts(HEADERS, "*.?pp")
    faults = [*layer_faults(sources), *kernel_faults(sources, texts(KERNELS, "*.cl"))]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
