"""Fails if there is a circle of imports among crates, Rust modules or the map's scripts.

A module and its descendants may use one another. Two siblings may not, and whatever a module's
descendants import counts as its own. A name that is re-exported counts where it is defined.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

# The names from a crate's root down to a module or an item.
RustPath = tuple[str, ...]
# For each importer and each thing that it imports, one place where it does so.
Graph = dict[str, dict[str, str]]

TOKEN = re.compile(
    r"""
    //[^\n]* | /\*.*?\*/                                        # comments
    | b?r(?P<hashes>\#*)".*?"(?P=hashes) | "(?:\\.|[^"\\])*"    # strings
    | '(?:\\.[^']*|[^'\\])'                                     # characters
    | (?P<code> \w+ | :: | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
DEFINERS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}


@dataclass
class Module:
    file: Path
    defined: set[str] = field(default_factory=set)
    # What each name that a `use` brings in stands for, as it is written.
    imported: dict[str, RustPath] = field(default_factory=dict)
    globs: list[RustPath] = field(default_factory=list)
    # Every path in a `use`, and every other that begins with `crate` or `super`.
    paths: list[RustPath] = field(default_factory=list)


def tokens_of(file: Path) -> deque[str]:
    matches = TOKEN.finditer(file.read_text(encoding="utf-8"))
    return deque(match["code"] for match in matches if match["code"])


def use_tree(tokens: deque[str], path: RustPath) -> Iterator[tuple[str, RustPath]]:
    """Takes the tree of a `use` from `tokens`, and yields each name with its path."""
    while tokens[0] not in {",", ";", "}", "as"}:
        token = tokens.popleft()
        if token == "{":
            while tokens[0] != "}":
                yield from use_tree(tokens, path)
                if tokens[0] == ",":
                    tokens.popleft()
            tokens.popleft()
            return
        if token != "::" and not (token == "self" and path):
            path += (token,)
    if tokens[0] == "as":
        tokens.popleft()
        yield tokens.popleft(), path
    else:
        yield path[-1], path


class Crate:
    """The modules of a library or a program."""

    def __init__(self, root: Path) -> None:
        self.modules: dict[RustPath, Module] = {}
        self.read((), root, root.parent, tokens_of(root))

    def read(self, at: RustPath, file: Path, folder: Path, tokens: deque[str]) -> None:
        """Takes one module from `tokens`. The files of its children are in `folder`."""
        module = self.modules.setdefault(at, Module(file))
        depth = 0
        while tokens and depth >= 0:
            token = tokens.popleft()
            depth += (token == "{") - (token == "}")
            if token == "mod":
                self.read_child(at, folder, tokens)
            elif token == "use" and tokens[0] != "<":
                for name, path in use_tree(tokens, ()):
                    module.paths.append(path)
                    if name == "*":
                        module.globs.append(path[:-1])
                    elif depth == 0:
                        module.imported[name] = path
            elif token in {"crate", "super"} and tokens[0] == "::":
                path = (token,)
                while tokens[0] == "::":
                    tokens.popleft()
                    path += (tokens.popleft(),)
                module.paths.append(path)
            elif token in DEFINERS and depth == 0:
                module.defined.add(tokens[0])

    def read_child(self, parent: RustPath, folder: Path, tokens: deque[str]) -> None:
        name = tokens.popleft()
        file = self.modules[parent].file
        if tokens.popleft() == ";":
            file = folder / f"{name}.rs"
            if not file.exists():
                file = folder / name / "mod.rs"
            tokens = tokens_of(file)
        self.read((*parent, name), file, folder / name, tokens)

    def home(self, at: RustPath, path: RustPath, seen: frozenset[RustPath]) -> RustPath:
        """The module that defines what `path` means in the module `at`.

        For a name from another crate, that is the last module on the way to it.
        """
        for index, name in enumerate(path):
            module, here = self.modules[at], (*at, name)
            if name in {"crate", "super", "self"}:
                at = {"crate": (), "super": at[:-1], "self": at}[name]
            elif here in self.modules:
                at = here
            elif here in seen or name in module.defined:
                break
            elif name in module.imported:
                return self.home(
                    at, module.imported[name] + path[index + 1 :], seen | {here}
                )
            else:
                homes = (
                    self.home(at, (*glob, name), seen | {here}) for glob in module.globs
                )
                return next(
                    (home for home in homes if name in self.modules[home].defined), at
                )
        return at

    def sibling_graph(self, name: str) -> Graph:
        graph: Graph = defaultdict(dict)
        for at, module in self.modules.items():
            for path in module.paths:
                home = self.home(at, path, frozenset())
                forks = (n + 1 for n, (a, b) in enumerate(zip(at, home)) if a != b)
                if fork := next(forks, None):
                    user, used = ("::".join((name, *it[:fork])) for it in (at, home))
                    graph[user].setdefault(used, f"{module.file}: {'::'.join(path)}")
        return graph


def rust_graphs() -> Iterator[Graph]:
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    crates: Graph = {}
    for package in json.loads(subprocess.check_output(command))["packages"]:
        manifest = Path(package["manifest_path"]).relative_to(Path.cwd())
        crates[package["name"]] = {
            it["name"]: f"{manifest}: {it['kind'] or 'normal'} dependency"
            for it in package["dependencies"]
            if it["name"] != package["name"]
        }
        for target in package["targets"]:
            if {"lib", "bin"} & set(target["kind"]):
                root = Path(target["src_path"]).relative_to(Path.cwd())
                yield Crate(root).sibling_graph(target["name"])
    yield crates


def script_graph() -> Graph:
    """The map's page. Imports of types in comments count too."""
    pattern = re.compile(r"""(?:from|import)[ (]*"\./([^"]+)\"""")
    return {
        file.name: dict.fromkeys(
            pattern.findall(file.read_text(encoding="utf-8")), str(file)
        )
        for file in sorted(Path("crates/map/page").glob("*.js"))
    }


def shortest_circle(graph: Graph, start: str) -> list[str] | None:
    """The fewest imports that lead from `start` back to it. The last is `start` again."""
    routes, seen = deque([[start]]), {start}
    while routes:
        route = routes.popleft()
        for used in graph.get(route[-1], {}):
            if used == start:
                return [*route, start]
            if used not in seen:
                seen.add(used)
                routes.append([*route, used])
    return None


def main() -> int:
    graphs = [*rust_graphs(), script_graph()]
    circles: set[frozenset[str]] = set()
    for graph in graphs:
        for start in sorted(graph):
            circle = shortest_circle(graph, start)
            if circle and frozenset(circle) not in circles:
                circles.add(frozenset(circle))
                print(" -> ".join(circle))
                for user, used in pairwise(circle):
                    print(f"    {graph[user][used]}")
    imports = sum(len(used) for graph in graphs for used in graph.values())
    print(f"{len(circles)} circles among {imports} imports")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
