// The columns that a table shows: its figures, and the bars drawn beside them.
import { changeBar, rangeBar } from "./bars.js";
import { el } from "./dom.js";
import { spellCell } from "./format.js";

/**
 * @typedef {object} ShownColumn
 * @property {string} heading
 * @property {string | null} group
 * @property {"number" | "text" | "drawn"} kind
 * @property {number | null} index of the cells to sort by
 * @property {(row: Row) => HTMLElement} cell
 */

/** @type {(table: Table, index: number) => ShownColumn} */
function figureColumn(table, index) {
    const column = table.columns[index], kind = column.format === "text" ? "text" : "number";
    const classes = column.signed ? `${kind} signed` : kind;
    return {
        heading: column.heading, group: column.group, kind, index,
        cell: (row) => el("td", classes, spellCell(column, table.total, row.cells[index])),
    };
}

/**
 * Totals are left out, since they would dwarf the rest.
 * @type {(table: Table, index: number) => number}
 */
function largestIn(table, index) {
    return table.rows.reduce((largest, row) =>
        row.tone === "title" ? largest : Math.max(largest, Math.abs(Number(row.cells[index]))), 0);
}

/** @type {(row: Row, index: number) => number[] | null} */
function rangeAt(row, index) {
    const range = row.cells.slice(index, index + 3).filter((cell) => typeof cell === "number");
    return range.length === 3 ? range : null;
}

/** @type {(table: Table, index: number) => ShownColumn | null} */
function rangeColumn(table, index) {
    const { format, group, hidden } = table.columns[index];
    const worthDrawing = table.rows.some((row) => {
        const range = rangeAt(row, index);
        return range && (!hidden || range[0] !== range[2]);
    });
    if (!worthDrawing) return null;
    const ends = table.rows.flatMap((row) => row.tone !== "title" && rangeAt(row, index) || []);
    const least = ends.reduce((a, b) => Math.min(a, b), 0), most = ends.reduce((a, b) => Math.max(a, b), 0);
    return {
        heading: "range", group, kind: "drawn", index: null,
        cell: (row) => {
            const range = row.tone !== "title" && rangeAt(row, index);
            return el("td", "drawn", range && rangeBar(format, range, most, least));
        },
    };
}

/** @type {(table: Table, index: number) => ShownColumn} */
function changeColumn(table, index) {
    const scale = largestIn(table, index) || 1, isMoreBetter = ["rate", "percent"].includes(table.columns[index].format);
    return {
        heading: "less | more", group: table.columns[index].group, kind: "drawn", index: null,
        cell: (row) => {
            const change = row.cells[index];
            return el("td", "drawn", row.tone !== "title" && typeof change === "number" && changeBar(change, scale, isMoreBetter));
        },
    };
}

/** @type {(table: Table, withHidden: boolean) => ShownColumn[]} */
export function shownColumns(table, withHidden) {
    const firstChange = table.columns.findIndex((column) => column.signed && !column.hidden);
    /** @type {ShownColumn[]} */
    const shown = [];
    for (const [index, column] of table.columns.entries()) {
        const filled = table.rows.some((row) => row.cells[index] !== null);
        if (filled && (withHidden || !column.hidden)) shown.push(figureColumn(table, index));
        if (filled && index === firstChange) shown.push(changeColumn(table, index));
        const range = table.columns[index - 2]?.range && rangeColumn(table, index - 2);
        if (range) shown.push(range);
    }
    return shown;
}
