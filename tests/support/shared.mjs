import { after, it } from "node:test";

/**
 * Lets the tests of a `describe` share one pi, since starting it is most of a test's time.
 * `start` gives an object with a `pi`; it runs only once a test needs it. Returns a stand-in for
 * `it` whose body gets that object, and the test's context.
 */
export function sharing(start) {
  let started;
  after(async () => (await started)?.pi.stop());
  return (name, body) => it(name, async (t) => body(await (started ??= start()), t));
}
