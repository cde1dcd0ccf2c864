import { SchemaError } from "./errors.js";

/** Plain JavaScript has no compiler to catch a misspelt choice. The first one is the default. */
export function choiceOf<T extends string>(option: string, given: T | undefined, choices: readonly [T, ...T[]]): T {
  const choice = given ?? choices[0];
  if (choices.includes(choice)) return choice;
  const known = choices.map((each) => `"${each}"`).join(", ");
  throw new SchemaError(`The option \`${option}\` cannot be "${choice}". Use one of ${known}.`);
}
