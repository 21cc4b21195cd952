import { PYTHON_RECORDER } from "./python-recorder.js";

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

const UNITTEST = `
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
  return [`SETTINGS = ${settings}\n`, PYTHON_RECORDER, PYTEST, UNITTEST, hooks].join("\n");
}
