// Reads a JSON list of schemas, and prints for each why OpenAI's SDK would not send it as it is,
// or null.
import { stdin, stdout } from "node:process";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { toStrictJsonSchema } from "openai/lib/transform";

/** @param {Parameters<typeof toStrictJsonSchema>[0]} schema */
function fault(schema) {
  try {
    const strict = toStrictJsonSchema(schema);
    return isDeepStrictEqual(strict, schema) ? null : `changed to ${JSON.stringify(strict)}`;
  } catch (error) {
    return String(error);
  }
}

stdout.write(JSON.stringify(JSON.parse(await text(stdin)).map(fault)));
