// An account's callers and callees, gathered from all its call paths.

/**
 * Summed over ranks. A caller without a name stands for the outside of all frames.
 * @typedef {{name: string | null, calls: number, seconds: number}} Edge
 */

/** @type {(paths: Run["paths"], index: number) => string | null} */
function callerOf(paths, index) {
    return paths[paths[index][1]]?.[0] ?? null;
}

/**
 * Whether the same call is already under way further out, which then holds this one's time.
 * @type {(paths: Run["paths"], index: number) => boolean}
 */
function repeatsOuterCall(paths, index) {
    const [name, parent] = paths[index], caller = callerOf(paths, index);
    for (let outer = parent; outer >= 0; outer = paths[outer][1])
        if (paths[outer][0] === name && callerOf(paths, outer) === caller) return true;
    return false;
}

/**
 * Each list has the most time first.
 * @type {(paths: Run["paths"], account: string) => {callers: Edge[], callees: Edge[]}}
 */
export function edgesOf(paths, account) {
    /** @type {Map<string | null, Edge>[]} */
    const [callers, callees] = [new Map(), new Map()];
    /** @type {(edges: Map<string | null, Edge>, name: string | null, index: number) => void} */
    function add(edges, name, index) {
        const [, , calls, , inclusive] = paths[index], edge = edges.get(name) ?? { name, calls: 0, seconds: 0 };
        edge.calls += calls;
        if (!repeatsOuterCall(paths, index)) edge.seconds += inclusive;
        edges.set(name, edge);
    }
    for (const [index, [name]] of paths.entries()) {
        const caller = callerOf(paths, index);
        if (name === account) add(callers, caller, index);
        if (caller === account) add(callees, name, index);
    }
    /** @type {(edges: Map<string | null, Edge>) => Edge[]} */
    const ranked = (edges) => [...edges.values()].sort((a, b) => b.seconds - a.seconds);
    return { callers: ranked(callers), callees: ranked(callees) };
}
