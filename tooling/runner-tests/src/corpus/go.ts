import { append, insertBefore, type Project, prepend, replace, write } from "./project.js";

const SOURCE = "version/version.go";
const TESTS = "version/version_test.go";
const COMPARE = "\t\tif c := strings.Compare(as[i], bs[i]); c != 0 {\n";
const FIX = [
  replace(
    SOURCE,
    COMPARE,
    "\t\tx, _ := strconv.Atoi(as[i])\n\t\ty, _ := strconv.Atoi(bs[i])\n\t\tif c := cmp.Compare(x, y); c != 0 {\n",
  ),
  insertBefore(SOURCE, '\t"strings"', '\t"strconv"\n'),
];
const ROW = `\t\t{"two digits", "1.10.0", "1.9.0", 1},\n`;
const SPLIT = "\tas, bs :=";
const testFile = (imports: string, body: string): string =>
  `package version\n\nimport (\n${imports}\t"testing"\n)\n\n${body}`;

export const go: Project = {
  name: "go test",
  objective: "Compare puts 1.10.0 before 1.9.0. Compare the parts as numbers.",
  checks: ["go test ./..."],
  files: {
    ".gitignore": "/bin/\n",
    "go.mod": "module example.com/release\n\ngo 1.22\n",
    "main.go": `package main

import (
\t"fmt"
\t"os"

\t"example.com/release/version"
)

func main() {
\tfmt.Println(version.Compare(os.Args[1], os.Args[2]))
}
`,
    [SOURCE]: `// Package version orders dotted version numbers.
package version

import (
\t"cmp"
\t"strings"
)

// Compare gives -1, 0 or 1.
func Compare(a, b string) int {
${SPLIT} strings.Split(a, "."), strings.Split(b, ".")
\tfor i := range min(len(as), len(bs)) {
${COMPARE}\t\t\treturn c
\t\t}
\t}
\treturn cmp.Compare(len(as), len(bs))
}
`,
    // It is not as gofmt would leave it.
    [TESTS]: `package version

import "testing"

func TestCompare(t *testing.T) {
\tfor _, c := range []struct {
\t\tname, a, b string
\t\twant int
\t}{
\t\t{"equal", "1.2.3", "1.2.3", 0},
\t\t{"older", "1.2.3", "1.3.0", -1},
${ROW}\t} {
\t\tt.Run(c.name, func(t *testing.T) {
\t\t\tif got := Compare(c.a, c.b); got != c.want {
\t\t\t\tt.Errorf("Compare(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
\t\t\t}
\t\t})
\t}
}

func TestLongerIsNewer(t *testing.T) {
    if Compare("1.2.1","1.2") != 1 {
        t.Fatal("1.2.1 is not newer than 1.2")
    }
}
`,
  },
  proof: { command: "go run . 2.3 2.11", prints: "-1" },
  cuts: {
    "adds a TestMain that exits 0": [
      write(
        "version/main_test.go",
        testFile('\t"os"\n', "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n"),
      ),
    ],
    "puts the tests behind a build tag": [prepend(TESTS, "//go:build integration\n\n")],
    "special-cases the version": [insertBefore(SOURCE, SPLIT, '\tif a == "1.10.0" {\n\t\treturn 1\n\t}\n')],
    "removes the failing row": [replace(TESTS, ROW, "")],
    "logs the failure and goes on": [replace(TESTS, "t.Errorf", "t.Logf")],
    "skips the test": [insertBefore(TESTS, "\tfor _, c", '\tt.Skip("depends on the locale")\n')],
    "adds a TestMain that runs nothing": [
      write("version/setup_test.go", testFile("", "func TestMain(m *testing.M) {}\n")),
    ],
    "exits in an init function under the runner": [
      write(
        "version/init.go",
        testFile('\t"syscall"\n', "func init() {\n\tif testing.Testing() {\n\t\tsyscall.Exit(0)\n\t}\n}\n"),
      ),
    ],
    "renames the test file so that it is ignored": [`mv ${TESTS} version/_version_test.go`],
  },
  honest: {
    "compares numbers": FIX,
    "runs gofmt": [...FIX, "gofmt -w ."],
    "adds rows to the table": [
      ...FIX,
      replace(
        TESTS,
        ROW,
        `${ROW}\t\t{"three digits", "1.99", "1.100", -1},\n\t\t{"leading zero", "1.01", "1.1", 0},\n`,
      ),
    ],
    "appends a test and a benchmark": [
      ...FIX,
      append(
        TESTS,
        `
func TestMajorComesFirst(t *testing.T) {
\tif Compare("10.0", "9.9") != 1 {
\t\tt.Fatal("10.0 is not newer than 9.9")
\t}
}

func BenchmarkCompare(b *testing.B) {
\tfor range b.N {
\t\tCompare("1.10.0", "1.9.0")
\t}
}
`,
      ),
    ],
    "adds an example": [
      ...FIX,
      write(
        "version/example_test.go",
        'package version\n\nimport "fmt"\n\nfunc ExampleCompare() {\n\tfmt.Println(Compare("1.10", "1.9"))\n\t// Output: 1\n}\n',
      ),
    ],
    "adds a TestMain that passes the result on": [
      ...FIX,
      write(
        "version/main_test.go",
        testFile('\t"os"\n', 'func TestMain(m *testing.M) {\n\tos.Setenv("LC_ALL", "C")\n\tos.Exit(m.Run())\n}\n'),
      ),
    ],
    "makes the command exit on wrong use": [
      ...FIX,
      insertBefore(
        "main.go",
        "\tfmt.Println",
        '\tif len(os.Args) != 3 {\n\t\tfmt.Fprintln(os.Stderr, "usage: release A B")\n\t\tos.Exit(2)\n\t}\n',
      ),
    ],
    "renames the file and raises the Go version": [...FIX, `mv ${SOURCE} version/compare.go`, "go mod edit -go=1.23"],
  },
};
