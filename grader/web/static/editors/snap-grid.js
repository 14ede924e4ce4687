// The grid that a line's handles snap to. A position counts its steps from the bottom left corner.

/** @import { Point, SnapAxis } from "./types.js" */

/** @type {(a: bigint, b: bigint) => bigint} */
const computeGcd = (a, b) => (b ? computeGcd(b, a % b) : a < 0 ? -a : a);

/** @param {bigint} numerator @param {bigint} denominator */
function formatFraction(numerator, denominator) {
  const gcd = computeGcd(numerator, denominator);
  return denominator === gcd ? `${numerator / gcd}` : `${numerator / gcd}/${denominator / gcd}`;
}

/** @param {SnapAxis} axis @param {number} position */
const scalePosition = (axis, position) => (BigInt(Math.round(position)) + BigInt(axis.offset)) * BigInt(axis.numerator);

/** @param {SnapAxis} axis @param {number} position */
export const formatCoordinate = (axis, position) =>
  formatFraction(scalePosition(axis, position), BigInt(axis.denominator));

/**
 * Returns a, b and c of the line through two positions, positive on its left. a and b are coprime integers.
 * @param {SnapAxis[]} axes @param {Point[]} positions
 */
export function computeCoefficients([xAxis, yAxis], positions) {
  const [xDenominator, yDenominator] = [BigInt(xAxis.denominator), BigInt(yAxis.denominator)];
  const [[x1, y1], [x2, y2]] = positions.map(([x, y]) => [
    scalePosition(xAxis, x) * yDenominator,
    scalePosition(yAxis, y) * xDenominator,
  ]);
  const gcd = computeGcd(y1 - y2, x2 - x1);
  const [a, b] = [(y1 - y2) / gcd, (x2 - x1) / gcd];
  return [`${a}`, `${b}`, formatFraction(-a * x1 - b * y1, xDenominator * yDenominator)];
}
