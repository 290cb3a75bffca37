// Reads a JSON list of texts, and prints how many tokens each has for OpenAI's current models.
import { stdin, stdout } from "node:process";
import { text } from "node:stream/consumers";
import { getEncoding } from "js-tiktoken";

const encoding = getEncoding("o200k_base");
/** @type {string[]} */
const texts = JSON.parse(await text(stdin));
stdout.write(JSON.stringify(texts.map((one) => encoding.encode(one, [], []).length)));
