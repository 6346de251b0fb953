// The call tree laid out along one axis of time, for the flame graph.
import { MISC, WHOLE } from "./accounts.js";

/**
 * Times are summed over ranks.
 * @typedef {object} Frame
 * @property {string} name
 * @property {Frame | null} parent
 * @property {Frame[]} children largest first
 * @property {number} depth
 * @property {number} start
 * @property {number} inclusive
 * @property {number} self
 * @property {number} calls
 */

/**
 * A frame in view. With `merged`, it and so many of its later siblings in all, too narrow to draw.
 * @typedef {{frame: Frame, start: number, end: number, merged: number}} Box
 */

/** @type {(name: string, parent: Frame | null, calls: number, self: number, inclusive: number) => Frame} */
function addFrame(name, parent, calls, self, inclusive) {
    const depth = parent ? parent.depth + 1 : 0;
    const frame = { name, parent, children: [], depth, start: 0, inclusive, self, calls };
    parent?.children.push(frame);
    return frame;
}

/**
 * Gives the root, which is the whole run.
 * @type {(run: Run) => Frame}
 */
export function frameTree(run) {
    const root = addFrame(WHOLE, null, 0, 0, run.whole), frames = [root];
    for (const [name, parent, calls, self, inclusive] of run.paths)
        frames.push(addFrame(name, frames[parent + 1], calls, self, inclusive));
    const inside = root.children.reduce((sum, frame) => sum + frame.inclusive, 0);
    root.inclusive = Math.max(run.whole, inside);
    if (run.whole > inside) addFrame(MISC, root, 0, run.whole - inside, run.whole - inside);
    for (const frame of frames) {
        let { start } = frame;
        for (const child of frame.children.sort((a, b) => b.inclusive - a.inclusive)) {
            child.start = start;
            start += child.inclusive;
        }
    }
    return root;
}

/** @type {(frame: Frame) => Box} */
export function boxOf(frame) {
    return { frame, start: frame.start, end: frame.start + frame.inclusive, merged: 0 };
}

/**
 * The boxes of each level, with `view` filling the width. Nothing below a merged box is visited.
 * @type {(view: Box, narrowest: number) => Box[][]}
 */
export function boxesInView(view, narrowest) {
    const focus = view.merged && view.frame.parent ? view.frame.parent : view.frame;
    /** @type {Box[][]} */
    const levels = [];
    for (let frame = /** @type {Frame | null} */ (focus); frame; frame = frame.parent)
        levels.unshift([{ ...view, frame, merged: 0 }]);
    for (;;) {
        /** @type {Box[]} */
        const level = [];
        for (const parent of levels[levels.length - 1]) {
            if (parent.merged) continue;
            const boxes = parent.frame.children.map(boxOf)
                .filter((box) => box.start >= view.start && box.start < view.end && box.end > box.start);
            for (const [index, box] of boxes.entries()) {
                if (box.frame.inclusive >= narrowest) {
                    level.push(box);
                    continue;
                }
                level.push({ ...box, end: boxes[boxes.length - 1].end, merged: boxes.length - index });
                break;
            }
        }
        if (level.length === 0) return levels;
        levels.push(level);
    }
}
