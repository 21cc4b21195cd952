/**
 * Command lines of test programs that have no hook. A runner below one of them was started by a test, so its results
 * do not count. JavaScript and Python read these patterns alike.
 */
const TEST_PROGRAMS: string = [
  String.raw` -test\.paniconexit0( |$)`,
  String.raw`^[^-][^\n]*?/(debug|release)/deps/\w+-[0-9a-f]{16}( |$)`,
  String.raw`^(\S*/)?(node|python[\d.]*)( -\S+)* \S*(\.(test|spec)\.[cm]?[jt]s|_test\.py|(?<![^ /])test_\w+\.py)$`,
  String.raw`^((\S*/)?(node|ruby|php|bash) )?(\S*/)?(ava|tap|tape|uvu|jasmine|bats-exec-test|rspec|phpunit)( |$)`,
  String.raw`^(\S*/)?(deno|bun) test( |$)`,
].join("|");

/** What a hook must know, as JSON that is also a Python literal. */
export function hookSettings(marker: string): string {
  // `marker` names the variable that a runner sets for its children. The search through ancestors ends at `starter`.
  return JSON.stringify({ marker, starter: process.pid, testPrograms: TEST_PROGRAMS });
}
