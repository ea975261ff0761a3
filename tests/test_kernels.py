import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "shared"


def decorators(function):
    return {ast.unparse(each) for each in function.decorator_list}


def python_calls(node):
    """The names that are called outside compiled functions."""
    if isinstance(node, ast.FunctionDef) and decorators(node) & {"kernel", "leaf", "inner"}:
        return
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        yield node.func.id
    for child in ast.iter_child_nodes(node):
        yield from python_calls(child)


def test_python_calls_no_inner_function():
    """It has no entry from Python, so the process would crash."""
    trees = {
        ".".join(path.relative_to(SOURCE).with_suffix("").parts): ast.parse(path.read_text())
        for path in SOURCE.rglob("*.py")
    }
    inner = {
        (module, node.name)
        for module, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and "inner" in decorators(node)
    }
    called = set()
    for module, tree in trees.items():
        imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
        homes = {alias.name: node.module for node in imports for alias in node.names}
        called |= {(homes.get(name, module), name) for name in python_calls(tree)}
    assert inner
    assert not inner & called
