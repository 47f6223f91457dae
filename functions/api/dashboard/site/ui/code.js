// Payloads, responses and commands.

import { h } from "../lib/dom.js";
import { indented } from "../lib/json.js";
import { copyButton } from "./button.js";

/** Beyond this many tokens, an element for each would make the page slow. */
const MAX_COLOURED = 5000;

/** @type {(...content: Child[]) => HTMLElement} */
export const codeBlock = (...content) => h("pre", { tabindex: 0 }, content);

/** @type {(json: string) => HTMLElement} */
export function jsonBlock(json) {
  const tokens = indented(json);
  if (tokens.length > MAX_COLOURED) return codeBlock(tokens.join(""));
  return codeBlock(
    tokens.map((token, index) => {
      if (token.startsWith('"')) return tokens[index + 1] === ":" ? token : h("span", "string", token);
      return /^[\w-]/.test(token) ? h("span", "literal", token) : token;
    }),
  );
}

/** @type {(title: string, text: string) => HTMLElement} */
export const snippet = (title, text) =>
  h("div", "snippet", h("div", {}, h("span", {}, title), copyButton(title.toLowerCase(), text)), codeBlock(text));
