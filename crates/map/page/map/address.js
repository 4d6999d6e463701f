// The view as the address holds it, so that a link opens the same one.

/** @import { Scope } from "./api.js" */
/** @import { View } from "./view.js" */

/**
 * @param {Scope} scope
 * @param {View} view
 * @param {string | undefined} id Of the selected object.
 */
export function addressOf(scope, { x, y, scale, level, dungeon }, id) {
  const address = new URLSearchParams({
    ...scope,
    x: x.toFixed(1),
    y: y.toFixed(1),
    zoom: scale.toPrecision(3),
    floor: `${level}`,
    ...(dungeon !== null && { dungeon: `${dungeon}` }),
    ...(id && { id }),
  });
  return `#${address}`;
}

/**
 * @param {URLSearchParams} address
 * @returns {Partial<View> | null} Null unless it holds a whole view.
 */
export function viewIn(address) {
  const [x, y, scale, level, dungeon] = ["x", "y", "zoom", "floor", "dungeon"].map((key) =>
    Number(address.get(key) ?? NaN),
  );
  if (![x, y, scale, level].every(Number.isFinite) || scale <= 0) return null;
  return { x, y, scale, level, dungeon: Number.isInteger(dungeon) ? dungeon : null };
}
