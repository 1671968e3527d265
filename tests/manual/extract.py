"""Turns the C++ blocks of the README and the manual into sources, and lists the whole programs.

Usage: extract.py FOLDER PAGE...

A block that defines main() becomes a file of its own. Any other becomes a member function over its
prelude, in mpi.cpp for the page on MPI and else in pages.cpp.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FENCE = re.compile(r"[\s>]*(?:`{3,}|~{3,})\s*(\S*)")
OTHER_LANGUAGES = {"sh", "cmake", "c++", "c", "fortran", "python", ""}


class Block(NamedTuple):
    page: Path
    heading: str
    line: int
    code: str

    @property
    def name(self) -> str:
        return identifier(f"{self.page.name} {self.line}")

    @property
    def source(self) -> str:
        """The code, such that the compiler's messages cite the page."""
        return f'#line {self.line} "{self.page.as_posix()}"\n{self.code}'


def identifier(text: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", text.lower()))


def blocks_of(page: Path) -> Iterator[Block]:
    heading = ""
    lines = enumerate(page.read_text(encoding="utf-8").splitlines(keepends=True), 1)
    for number, line in lines:
        if line.startswith("#"):
            heading = line
        elif fence := FENCE.match(line):
            code = ""
            for _, inside in lines:
                if FENCE.match(inside):
                    break
                code += inside
            else:
                sys.exit(f"{page}:{number}: this block has no end")
            if fence[1] == "cpp":
                yield Block(page, heading, number + 1, code)
            elif fence[1] not in OTHER_LANGUAGES or (not fence[1] and "::" in code):
                sys.exit(f"{page}:{number}: mark C++ as cpp, or list this language in {__file__}")


def program_of(fragments: list[Block], header: str) -> str:
    text = Path(__file__).with_name(header).read_text(encoding="utf-8")
    preludes = set(re.findall(r"^struct (\w+_md\w*)", text, re.MULTILINE))
    source, table = f'#include "{header}"\n', ""
    for block in fragments:
        wanted = identifier(f"{block.page.name} {block.heading}"), identifier(block.page.name)
        prelude = next((name for name in wanted if name in preludes), "any_page")
        source += (
            f"struct {block.name} : manual::{prelude} {{ void run() {{\n{block.source}}} }};\n"
        )
        table += f'    {{"{block.page.name}:{block.line}", manual::run<{block.name}>}},\n'
    return f"{source}int main() {{ return manual::run_all({{\n{table}}}); }}\n"


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main() -> None:
    folder, *pages = map(Path, sys.argv[1:])
    serial: list[Block] = []
    distributed: list[Block] = []
    for page in pages:
        for block in blocks_of(page):
            if "int main(" in block.code:
                write_if_changed(folder / f"{block.name}.cpp", block.source)
                print(block.name)
            else:
                (distributed if page.stem == "mpi" else serial).append(block)
    write_if_changed(folder / "pages.cpp", program_of(serial, "preludes.hpp"))
    write_if_changed(folder / "mpi.cpp", program_of(distributed, "mpi_preludes.hpp"))


if __name__ == "__main__":
    main()
