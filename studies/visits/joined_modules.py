"""The listener's ES modules as one script.

Apart, they are two dozen requests in five round trips, and half of the requests in a rush of arrivals.
Each module becomes a function that returns its exports, and is called when it is first imported.
"""

import re
from pathlib import Path
from posixpath import dirname, join, normpath

NAMED = re.compile(r'^(import|export) \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
DECLARED = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
LOADER = """
const $loaded = {};
const $load = (name) => ($loaded[name] ??= $modules[name]());
$load("./main.js");
"""


def join_modules(folder: Path) -> str:
    """Starts at main.js, which alone may `await import()`."""
    sources = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.js")}
    functions = (f'"./{name}": () => {{\n{_body(name, sources[name])}}},\n' for name in sorted(sources))
    return f"const $modules = {{\n{''.join(functions)}}};{LOADER}"


def _body(name: str, source: str) -> str:
    exports = [declared for _, declared in DECLARED.findall(source)]

    def link(statement: re.Match[str]) -> str:
        keyword, names, path = statement.groups()
        if keyword == "export":
            exports.extend(entry.split()[-1] for entry in names.split(",") if entry.strip())
        return f'const {{{names.replace(" as ", ": ")}}} = $load("./{normpath(join(dirname(name), path))}");'

    body = NAMED.sub(link, DECLARED.sub(r"\1", source)).replace("await import(", "await $load(")
    if unknown := OTHER.search(body):
        raise ValueError(f"{name}: only named imports and exports can be joined, not “{unknown[0]}”")
    return f"{body}return {{ {', '.join(exports)} }};\n"
