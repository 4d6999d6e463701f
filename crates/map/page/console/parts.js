// What every page is made of.

import { element } from "../map/dom.js";
import { addressOf, current } from "./address.js";

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...Content} children
 */
export const styled = (tag, className, ...children) =>
  Object.assign(element(tag, ...children), { className });

/**
 * @param {string} title
 * @param {...Content} children
 */
export const section = (title, ...children) =>
  element("section", element("h2", title), ...children);

/** @param {...Content} text */
export const hint = (...text) => styled("p", "hint", ...text);

/**
 * On a narrow screen each cell is shown under its heading.
 * @param {string[]} headings
 * @param {Content[][]} rows
 * @param {string} ifEmpty
 */
export function table(headings, rows, ifEmpty) {
  if (rows.length === 0) return hint(ifEmpty);
  /** @type {(content: Content, column: number) => HTMLElement} */
  const cell = (content, column) => {
    const made = element("td", content);
    made.dataset.heading = headings[column];
    return made;
  };
  return element(
    "table",
    element("thead", element("tr", ...headings.map((heading) => element("th", heading)))),
    element("tbody", ...rows.map((row) => element("tr", ...row.map(cell)))),
  );
}

/** @param {[string, Content][]} pairs Those with no content are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, content]) => content);
  return element("dl", ...given.flatMap(([name, it]) => [element("dt", name), element("dd", it)]));
}

/**
 * A list that changes one key of the address, and goes back to the first page.
 * @param {string} key
 * @param {string} label
 * @param {[value: string, text: string][]} options The first is the default.
 */
export function filter(key, label, options) {
  const select = element("select", ...options.map(([value, text]) => new Option(text, value)));
  Object.assign(select, { id: `filter-${key}`, value: current()[key] ?? options[0][0] });
  select.onchange = () =>
    location.assign(addressOf({ ...current(), before: 0, [key]: select.value }));
  return element("label", `${label} `, select);
}

/** @param {number} seconds Since 1970. */
export const date = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {number} seconds */
export function duration(seconds) {
  /** @type {[string, number][]} */
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  const style = { style: /** @type {const} */ ("unit"), unit, maximumFractionDigits: 1 };
  return (seconds / size).toLocaleString("en", { ...style, unitDisplay: "long" });
}

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
