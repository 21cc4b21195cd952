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

const RECORDER = String.raw`
import functools, json, os, re, sys, time, traceback

recording = []
write_bytes, dumps, getpid = os.write, json.dumps, os.getpid


def guarded(action):
    @functools.wraps(action)
    def call(*values, **named):
        try:
            return action(*values, **named)
        except Exception as error:
            try:
                with open(os.path.join(DIRECTORY, "problems.txt"), "a") as problems:
                    problems.write("A hook failed: %r\n" % error)
            except OSError:
                pass  # The folder is gone or read-only. The tests must still run.
    return call


def describe_process(pid):
    try:
        if sys.platform == "linux":
            with open("/proc/%d/stat" % pid, "rb") as stat, open("/proc/%d/cmdline" % pid, "rb") as command:
                parent, words = stat.read().rpartition(b")")[2].split()[1], command.read().replace(b"\0", b" ")
        else:
            import subprocess
            line = subprocess.check_output(["ps", "-ww", "-o", "ppid=,args=", "-p", str(pid)], stderr=subprocess.DEVNULL)
            parent, words = line.split(None, 1)
        return int(parent), words.decode("utf8", "replace").strip()
    except Exception:
        return 0, ""


def started_by_test():
    pid = os.getppid()
    for _ in range(32):
        if pid <= 1 or pid == SETTINGS["starter"]:
            break
        parent, command = describe_process(pid)
        if os.path.exists(os.path.join(DIRECTORY, "active-%d" % pid)) or re.search(SETTINGS["testPrograms"], command[:1000]):
            return True
        pid = parent
    return False


class Run:
    def __init__(self, runner):
        recording.append(self)
        os.environ[SETTINGS["marker"]] = "1"
        self.active = os.path.join(DIRECTORY, "active-%d" % getpid())
        open(self.active, "w").close()
        name = "run-%d-%d-%s.jsonl" % (time.time() * 1000, getpid(), os.urandom(4).hex())
        self.file = os.open(os.path.join(DIRECTORY, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.write(runner=runner)

    @guarded
    def write(self, **entry):
        if self in recording:
            write_bytes(self.file, (dumps({key: value for key, value in entry.items() if value is not None}) + "\n").encode())

    @guarded
    def end(self):
        if self in recording:
            recording.remove(self)
            os.environ.pop(SETTINGS["marker"], None)
            os.close(self.file)
            os.remove(self.active)


@guarded
def begin(runner):
    return None if recording or os.environ.get(SETTINGS["marker"]) or started_by_test() else Run(runner)
`;

const PYTEST = String.raw`
class PytestPlugin:
    __name__ = "dogged-test-results"

    def __init__(self, run, config):
        self.run, self.config, self.outcomes = run, config, {}

    def write(self, report, status, whole=None):
        path, _, name = report.nodeid.partition("::")
        head, bracket, parameters = name.partition("[")
        names = head.split("::") if name else []
        if bracket:
            names[-1] += bracket + parameters
        root = str(getattr(self.config, "rootpath", None) or self.config.rootdir)
        entry = dict(id=report.nodeid, names=names, file=os.path.join(root, path), status=status, whole=whole)
        if status == "failed":
            text = report.longreprtext
            marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
            crash = getattr(report.longrepr, "reprcrash", None)
            entry.update(message=("\n".join(marked) or getattr(crash, "message", None) or text)[:4000], stack=text[-8000:])
            steps = getattr(getattr(report.longrepr, "reprtraceback", None), "reprentries", [])
            places = [place for place in [getattr(step, "reprfileloc", None) for step in steps] + [crash] if place]
            entry["frames"] = [dict(file=os.path.abspath(str(place.path)), line=place.lineno) for place in reversed(places)]
            line = None if whole else report.location[1]
            entry["line"] = None if line is None else line + 1
        self.run.write(**entry)

    @guarded
    def collected(self, report):
        if report.failed or report.skipped:
            self.write(report, report.outcome, True)

    @guarded
    def ran(self, report):
        known = self.outcomes.get(report.nodeid)
        if report.outcome == "rerun":
            self.outcomes.pop(report.nodeid, None)
            return
        is_subtest = hasattr(report, "context")
        if known == "failed" or (not report.failed and (is_subtest or (report.passed and report.when != "call"))):
            return
        status = "expected-failure" if hasattr(report, "wasxfail") and not report.failed else report.outcome
        if status in ("passed", "failed", "skipped", "expected-failure"):
            self.outcomes[report.nodeid] = status
            self.write(report, status)

    def pytest_collectreport(self, report):
        self.collected(report)

    def pytest_runtest_logreport(self, report):
        self.ran(report)


def hook_pytest(module):
    parse = module.Config.parse

    @guarded
    def listen(run, config):
        config.pluginmanager.register(PytestPlugin(run, config))
        config.add_cleanup(run.end)

    @guarded
    def conftest_failed(run, error):
        if type(error).__name__ == "ConftestImportFailure":
            run.write(names=[], file=str(error.path), status="failed", whole=True, message=str(error), stack=traceback.format_exc())
        run.end()

    @functools.wraps(parse)
    def parse_and_listen(config, *values, **named):
        __tracebackhide__ = True
        run = begin("pytest")
        if run:
            listen(run, config)
        try:
            return parse(config, *values, **named)
        except BaseException as error:
            if run:
                conftest_failed(run, error)
            raise

    module.Config.parse = parse_and_listen
`;

const UNITTEST = String.raw`
OUTCOMES = dict(addSuccess="passed", addFailure="failed", addError="failed", addSkip="skipped",
                addExpectedFailure="expected-failure", addUnexpectedSuccess="failed", addSubTest="failed")


def file_of(module):
    file = getattr(sys.modules.get(module), "__file__", None)
    if file:
        return os.path.abspath(file)
    files = [os.path.join(folder, *module.split(".")) + ".py" for folder in sys.path]
    return next((os.path.abspath(file) for file in files if os.path.isfile(file)), None)


def identify(test):
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        file = file_of(test._testMethodName)
        return dict(names=[] if file else [test._testMethodName], file=file, whole=True)
    if kind.__name__ == "_ErrorHolder":
        step, _, owner = test.id().rstrip(")").partition(" (")
        module, _, name = (owner, "", "") if owner in sys.modules else owner.rpartition(".")
        return dict(names=[name, step] if name else [step], file=file_of(module), whole=True)
    if kind.__module__ in ("doctest", "unittest.case") or not hasattr(test, "_testMethodName"):
        return dict(names=[test.id()])
    return dict(names=[kind.__qualname__, test._testMethodName], file=file_of(kind.__module__))


def listen_to_result(run, result):
    # The tests are kept, so that no later one gets the same id().
    seen = {}

    @guarded
    def record(method, test, *details):
        is_subtest = type(test).__name__ == "_SubTest"
        if (method == "addSubTest" and details[1] is None) or (is_subtest and method == "addSkip"):
            return
        test = test.test_case if is_subtest else test
        if method == "addSubTest" and id(test) in seen:
            return
        seen[id(test)] = test
        entry = dict(identify(test), id=str(id(test)), status=OUTCOMES[method])
        if method == "addUnexpectedSuccess":
            entry["message"] = "It is marked as an expected failure, and passed."
        elif entry["status"] == "failed":
            kind, error, trace = details[-1]
            frames = [dict(file=os.path.abspath(frame.f_code.co_filename), line=line) for frame, line in traceback.walk_tb(trace)]
            message = "".join(traceback.format_exception_only(kind, error))
            entry.update(message=message[-1400:] if entry.get("whole") else message[:4000], stack=message[-8000:], frames=frames[::-1])
        run.write(**entry)

    def wrap(method, original):
        def call(test, *details, **named):
            record(method, test, *details, *named.values())
            return original(test, *details, **named)
        return call

    for method in OUTCOMES:
        if hasattr(result, method):
            setattr(result, method, wrap(method, getattr(result, method)))


def hook_unittest(module):
    runner = module.TextTestRunner
    run_tests = runner.run

    @functools.wraps(run_tests)
    def run_and_listen(self, test, *values, **named):
        run = begin("unittest")
        if not run:
            return run_tests(self, test, *values, **named)
        make_result = self._makeResult

        def make_and_listen():
            result = make_result()
            guarded(listen_to_result)(run, result)
            return result

        self._makeResult = make_and_listen
        try:
            return run_tests(self, test, *values, **named)
        finally:
            del self._makeResult
            run.end()

    runner.run = run_and_listen


def hook_unittest_program(module):
    parse = module.TestProgram.parseArgs

    @functools.wraps(parse)
    def parse_and_load(*values, **named):
        # Importing the tests can end the process, and the runner has begun all the same.
        run = begin("unittest")
        try:
            return parse(*values, **named)
        finally:
            if run:
                run.end()

    module.TestProgram.parseArgs = parse_and_load
`;

/** The hooks of pytest and unittest, by the module that each one changes. */
export function pythonRunners(settings: string): string {
  const hooks = `\n\nHOOKS = {"_pytest.config": hook_pytest, "unittest.runner": hook_unittest, "unittest.main": hook_unittest_program}\n`;
  return [`SETTINGS = ${settings}\n`, RECORDER, PYTEST, UNITTEST, hooks].join("\n");
}
