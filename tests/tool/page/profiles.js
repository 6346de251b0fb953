// Profiles with known figures, as docs/file-format.md describes them.

export function spread(values) {
    const sum = values.reduce((a, b) => a + b), avg = sum / values.length;
    const min = Math.min(...values), max = Math.max(...values);
    const stddev = Math.sqrt(values.reduce((total, value) => total + (value - avg) ** 2, 0) / values.length);
    return { min, avg, max, stddev, sum, min_rank: values.indexOf(min), max_rank: values.indexOf(max) };
}

/**
 * A path is [name, parent's index or null, calls per rank, self time or a function from rank to it].
 * Each rank spends `misc` outside all frames.
 */
export function profile(ranks, paths, { program = "solver", misc = 0.25 } = {}) {
    const each = (value) => Array.from({ length: ranks }, (_, rank) => typeof value === "function" ? value(rank) : value);
    const add = (total, values) => values.forEach((value, rank) => { total[rank] += value; });
    const nodes = paths.map(([name, parent, calls, self]) =>
        ({ name, parent, calls: each(calls), self: each(self), inclusive: each(self) }));
    const whole = each(misc), accounts = new Map();
    for (const node of nodes.toReversed()) add(nodes[node.parent]?.inclusive ?? whole, node.inclusive);
    for (const node of nodes) {
        const { name } = node;
        if (!accounts.has(name)) accounts.set(name, { name, calls: each(0), self: each(0), inclusive: each(0) });
        let outer = nodes[node.parent];
        while (outer && outer.name !== name) outer = nodes[outer.parent];
        for (const figure of outer ? ["calls", "self"] : ["calls", "self", "inclusive"])
            add(accounts.get(name)[figure], node[figure]);
    }
    accounts.set("MISC", { name: "MISC", calls: each(0), self: each(misc), inclusive: each(misc) });
    accounts.set("WHOLE", { name: "WHOLE", calls: each(0), self: whole, inclusive: whole });

    const figures = ({ name, calls, self, inclusive }) =>
        ({ name, ranks, calls: spread(calls), self: spread(self), inclusive: spread(inclusive) });
    const byRank = (values) => {
        const groups = Array(Math.min(ranks, 64)).fill(0);
        values.forEach((value, rank) => {
            const group = Math.floor(rank * groups.length / ranks);
            groups[group] = Math.max(groups[group], value);
        });
        return groups;
    };
    return {
        format: "timebook", version: 1, ranks, cut: false, incomplete: false,
        run: { program, date: "2026-12-25T13:25:24Z", id: "1", hosts: 1, mpi: "Some MPI 1.0", clock: "rdtsc", world_size: ranks },
        accounts: [...accounts.values()].map((account) => ({ ...figures(account), self_by_rank: byRank(account.self) })),
        paths: nodes.map((node) => ({ ...figures(node), parent: node.parent })),
    };
}

/** On 4 ranks it takes 10 s: the higher ranks compute longer, and the lower wait for them. */
export function solver(ranks = 4, compute = (rank) => 2 + rank % 4) {
    return profile(ranks, [
        ["setup", null, 1, 0.5],
        ["halo", 0, 3, 0.25],
        ["step", null, 100, 0.75],
        ["compute", 2, 200, compute],
        ["halo", 2, 400, (rank) => 4 - rank % 4],
        ["pack", 4, 1600, 1.25],
        ["output", null, 2, 1],
    ]);
}

/** Adds work and MPI time. `mpiOf` gives an account's seconds in MPI on a rank. */
export function withWork(run, mpiOf) {
    const names = run.accounts.map(({ name }) => name).filter((name) => name !== "WHOLE");
    const work = run.accounts.map(({ name, ranks, self_by_rank: self }) => {
        const mpi = self.map((_, rank) => (name === "WHOLE" ? names : [name]).reduce((sum, each) => sum + mpiOf(each, rank), 0));
        const seconds = self.map((total, rank) => total - mpi[rank]);
        return { account: name, ranks, work: spread(seconds), mpi: spread(mpi), work_by_rank: seconds };
    });
    const calls = work.filter(({ account, mpi }) => account !== "WHOLE" && mpi.sum > 0).map(({ account, ranks, mpi }) =>
        ({ account, function: "MPI_Allreduce", ranks, calls: spread(Array(ranks).fill(100)), seconds: mpi, bytes: spread([0]) }));
    return { ...run, work, mpi: calls, mpi_sizes: [], mpi_span: [{ ranks: run.ranks, seconds: run.accounts.at(-1).self }] };
}

/** Adds samples: each [function, seconds on each rank] is called from main. */
export function withSamples(run, functions) {
    const { ranks } = run, total = functions[0][1].map((_, rank) => functions.reduce((sum, [, seconds]) => sum + seconds[rank], 0));
    const figures = (seconds) => ({ ranks, probes: spread(seconds.map((each) => 100 * each)), seconds: spread(seconds) });
    const node = (name, parent, own, all) =>
        ({ function: name, parent, ...figures(own), total_probes: figures(all).probes, total_seconds: spread(all) });
    const { sum } = spread(total);
    return {
        ...run,
        sampling: [{ timer: "perf_event", stacks: "full", ranks, elapsed: spread(total), probes: 100 * sum, lost: 0, interval: 0.01, user: sum }],
        probes: [node("main", null, total.map(() => 0), total), ...functions.map(([name, seconds]) => node(name, 0, seconds, seconds))],
        leaves: functions.map(([name, seconds]) => ({ account: "MISC", function: name, ...figures(seconds) })),
        functions: functions.map(([name, seconds]) => ({ function: name, source: "", ...figures(seconds) })),
    };
}

/** Two ranks without timers, for 10 s: rank 1 computes for `slowest` seconds, and rank 0 for 2. */
export function unmodified(slowest = 9.9) {
    const work = [2, slowest], waits = work.map((seconds) => 10 - seconds);
    const run = withWork(profile(2, [], { misc: 10 }), (_, rank) => waits[rank]);
    return {
        ...withSamples(run, [["md::Pair::compute(int, int)", work], ["MPI_Allreduce", waits]]),
        sites: [{ ...run.mpi[0], caller: "md::Comm::sum(double)", source: "comm.cpp:88" }],
    };
}

export function manyAccounts(count, ranks) {
    return profile(ranks, Array.from({ length: count }, (_, index) =>
        [`kernel ${index}`, index < 10 ? null : index % 10, index + 1, (rank) => (1 + (rank * index) % 7 / 20) / (index + 1)]));
}

/** Chains of 300 frames. The first has most of the time. */
export function deepPaths(count) {
    return profile(1, Array.from({ length: count }, (_, index) => {
        const depth = index % 300;
        return depth === 0 ? [`chain ${index / 300}`, null, 1, 0.001] : [`level ${depth}`, index - 1, 1, index < 300 ? 1 : 0.001];
    }));
}

export function empty() {
    return { format: "timebook", version: 1, ranks: 1, cut: false, incomplete: false, accounts: [], paths: [] };
}

export const awkwardNames = [
    "</script><script>window.ran = true</script>", "<img src=x onerror=\"window.ran = true\">", "<!--<script>",
    "a &amp; 'b' \"c\"", "__proto__", "constructor", "@DATA@", "求解器", "w".repeat(1024),
];

export function awkward() {
    return profile(2, awkwardNames.map((name, index) => [name, index === 0 ? null : 0, 1, index === 0 ? 0.5 : 1]),
        { program: "<i>app</i>" });
}
