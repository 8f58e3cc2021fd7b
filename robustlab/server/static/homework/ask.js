// One request to the homework routes. It is never repeated unless the user asks again.

import { api } from "../../../stage/static/address.js";

/** The server has read the request, and says what is wrong with it. */
export class Refusal extends Error {}

/**
 * @param {string} name
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function ask(name, body) {
  const options = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(api(`homework/${name}`), options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer !== null) return answer;
  if (answer?.problem) throw new Refusal(answer.problem);
  throw new Error("The server did not answer. Your work is still saved in this browser.");
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
