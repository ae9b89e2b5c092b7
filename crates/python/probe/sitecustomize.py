"""Starts the probe in each interpreter that finds this folder on PYTHONPATH.

Any Python may import this file, even Python 2, so it uses only syntax that all of them have.
"""

import marshal
import os
import sys

PACKAGE = "greenrot_probe"


def compiled_modules(folder, cache, names):
    # type: (str, str, list[str]) -> list[bytes]
    path = os.path.join(cache, "probe.{}".format(sys.implementation.cache_tag))
    try:
        with open(path, "rb") as cached:
            version, modules = marshal.loads(cached.read())
        if version == sys.version:
            return list(modules)
    except (OSError, EOFError, ValueError, TypeError):
        pass
    modules = []
    for name in names:
        with open(os.path.join(folder, PACKAGE, name + ".py"), "rb") as source:
            # Coverage tools leave out code whose file name is in angle brackets.
            code = compile(source.read(), "<greenrot {}>".format(name), "exec", dont_inherit=True)
        modules.append(marshal.dumps(code))
    try:
        draft = "{}.{}".format(path, os.getpid())
        with open(draft, "wb") as out:
            marshal.dump((sys.version, modules), out)
        os.replace(draft, path)
    except OSError:
        pass
    return modules


def start(folder, cache, modules):
    # type: (str, str, list[str]) -> None
    """Loads the probe's modules, then removes them from `sys.modules` to hide them from tests."""
    names = [PACKAGE + "." + name for name in modules]
    package = sys.modules[PACKAGE] = type(sys)(PACKAGE)
    unmocked = dict(vars(sys.modules["builtins"]))
    try:
        for name, code in zip(names, compiled_modules(folder, cache, modules)):
            module = sys.modules[name] = type(sys)(name)
            vars(module).update(__package__=PACKAGE, __builtins__=unmocked)
            setattr(package, name.partition(".")[2], module)
            exec(marshal.loads(code), vars(module))
        module.start(folder, cache)
    finally:
        for name in [PACKAGE] + names:
            sys.modules.pop(name, None)


def run_hidden_sitecustomize():
    # type: () -> None
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


def run_script():
    # type: () -> None
    """Runs a script whose interpreter ignores PYTHONPATH. greenrot then starts this file first."""
    import runpy

    del sys.argv[0]
    if not sys.flags.isolated:
        sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])))
    runpy.run_path(sys.argv[0], run_name="__main__")


def main():
    # type: () -> None
    folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    if sys.version_info >= (3, 8):
        with open(os.path.join(folder, "settings"), "rb") as file:
            settings = os.fsdecode(file.read()).split("\0")
        start(folder, settings[0], settings[1:])
    if __name__ == "__main__":
        run_script()
    else:
        run_hidden_sitecustomize()


main()
