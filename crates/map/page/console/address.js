// The address says which world and which page are shown, and everything else about them.

import { element } from "../map/dom.js";

/** @typedef {Record<string, string | number>} Parameters */

export const scope = { world: "" };

/** @returns {Record<string, string>} */
export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/**
 * In this world. What is empty or 0 is left out.
 * @param {Parameters} parameters
 */
export function addressOf(parameters) {
  const given = Object.entries({ ...scope, ...parameters }).filter(([, value]) => value);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`;
}

/**
 * @param {Parameters} parameters
 * @param {string} text
 */
export const link = (parameters, text) =>
  Object.assign(element("a", text), { href: addressOf(parameters) });

/**
 * @param {Parameters} parameters
 * @param {string} text
 */
export const mapLink = (parameters, text) =>
  Object.assign(element("a", text), { href: `../map/${addressOf(parameters)}` });
