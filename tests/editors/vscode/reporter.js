/** One line for each test, in the form that tests/editors/run counts. */
export default async function* report(events) {
  for await (const { type, data } of events) {
    if (type === "test:stderr") yield data.message;
    if (type === "test:pass" && data.details.type !== "suite") yield `ok - ${data.name}\n`;
    if (type === "test:fail" && data.details.error.failureType !== "subtestsFailed") {
      const { error } = data.details;
      yield `not ok - ${data.name}\n${String(error.cause?.stack ?? error).replace(/^/gm, "  ")}\n`;
    }
  }
}
