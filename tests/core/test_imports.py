import ast
import sys
from pathlib import Path

import hclust_core


def test_the_core_imports_only_numpy_and_the_standard_library():
    imported = set()
    for source in Path(hclust_core.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"numpy"}
