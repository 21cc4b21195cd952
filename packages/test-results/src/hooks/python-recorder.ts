/** Defines `begin(runner)` and `guarded`, as the recorder for Node does. It needs `SETTINGS` and `DIRECTORY`. */
export const PYTHON_RECORDER: string = String.raw`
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
