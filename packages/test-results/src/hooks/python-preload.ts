/**
 * Loaded into every Python process of the command. It waits for a runner to be imported, takes its own folder off the
 * path, and runs the `sitecustomize` that it hides. A plugin named in PYTEST_PLUGINS would instead break a command that
 * sets PYTHONPATH anew.
 */
export const SITE_CUSTOMIZE: string = `import os
import sys

_here = os.path.dirname(os.path.abspath(__file__))
_hooks = {}


def _hook(module):
    try:
        if not _hooks:
            path = os.path.join(_here, "runners.txt")
            _hooks.update(__name__="dogged_test_results", DIRECTORY=os.path.dirname(_here))
            with open(path) as source:
                exec(compile(source.read(), path, "exec"), _hooks)
        _hooks["HOOKS"][module.__name__](module)
    except Exception as error:
        try:
            with open(os.path.join(_here, "..", "problems.txt"), "a") as problems:
                problems.write("The hook for %s failed: %r\\n" % (module.__name__, error))
        except OSError:
            pass  # The folder is gone or read-only. The program must still run.


class _Loader(object):
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        _hook(module)


class _Finder(object):
    def find_spec(self, name, path=None, target=None):
        if name not in ("_pytest.config", "unittest.runner", "unittest.main"):
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = _Loader(spec.loader)
                return spec
        return None

    def invalidate_caches(self):
        pass


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _here]
if sys.version_info >= (3, 6):
    sys.meta_path.insert(0, _Finder())
    if "unittest.runner" in sys.modules:
        _hook(sys.modules["unittest.runner"])
_self = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as _error:
    if getattr(_error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _self)
`;
