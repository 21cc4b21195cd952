import { DoggedError, messageOf } from "@dogged/errors";
import { plainText } from "@dogged/text";
import type { XmlElement, XmlNode } from "@rgrove/parse-xml";
import { lineIn, tidy } from "./results.js";
import type { TestResult } from "./schema.js";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|php|exs)$/;
/** Runners write a terminal's colours into their reports, though XML allows no control character. */
const CONTROL_REFERENCE = /&#(?:x0*1b|0*27);(?:\[[\d;]*m)?|&#(?:x0*[0-8]|0*[0-8]);/gi;

/** The tests of a JUnit XML report. Throws `invalid-report` for any other text. */
export async function parseJUnit(xml: string): Promise<TestResult[]> {
  const { parseXml } = await import("@rgrove/parse-xml");
  const invalid = (reason: string, cause?: unknown): DoggedError =>
    new DoggedError("invalid-report", `It is not JUnit XML: ${reason}`, {
      cause,
      hint: "Give a whole report, with <testsuites> or <testsuite> at its top.",
    });
  let root: XmlElement | null;
  try {
    root = parseXml(plainText(xml).replace(CONTROL_REFERENCE, "").trim(), { ignoreUndefinedEntities: true }).root;
  } catch (error) {
    throw invalid(messageOf(error).split("\n")[0] ?? "", error);
  }
  if (!root?.name.startsWith("testsuite")) throw invalid(`it starts with <${root?.name}>`);
  return casesIn(root, [], undefined);
}

function elementsOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child: XmlNode): child is XmlElement => child.type === "element");
}

function casesIn(element: XmlElement, suites: readonly string[], suiteFile: string | undefined): TestResult[] {
  const { name, file = suiteFile } = element.attributes;
  if (element.name === "testcase") return [resultOf(element, suites, file)];
  const inner = element.name === "testsuite" && name ? [...suites, name] : suites;
  return elementsOf(element).flatMap((child) => casesIn(child, inner, file));
}

function resultOf(element: XmlElement, suites: readonly string[], givenFile: string | undefined): TestResult {
  const { name = "", classname = "", line, status: state = "" } = element.attributes;
  const children = elementsOf(element);
  // A `flakyFailure` is an attempt before one that passed.
  const failure = children.find((child) => child.name === "failure" || child.name === "error");
  const skip = children.find((child) => child.name === "skipped");
  const file = givenFile ?? (SOURCE_FILE.test(classname) ? classname : undefined);
  // Node gives every test the class `test`.
  const owners = classname === "" || classname === "test" ? suites : [classname];
  const names = [...owners.filter((owner) => owner !== file && owner !== name), name];
  const test = { name: names.join(" > "), file };
  if (skip?.attributes.type === "pytest.xfail") return tidy({ ...test, status: "expected-failure" });
  if (failure && skip?.attributes.type !== "todo") {
    const { message = "" } = failure.attributes;
    const whole =
      message === "collection failure" || (SOURCE_FILE.test(name) && name === (file ?? name) && !name.includes(" "));
    const said = failure.text.includes(message) && message.length < 40 ? failure.text : `${message}\n${failure.text}`;
    return tidy({
      ...test,
      status: "failed",
      whole,
      line: (file && lineIn(failure.text, file)) || Number(line),
      message: said,
    });
  }
  return tidy({ ...test, status: skip || /^(notrun|disabled|skipped)$/.test(state) ? "skipped" : "passed" });
}
