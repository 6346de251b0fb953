// Puts the page together.
import { Accounts } from "./accounts.js";
import { callersSection } from "./callers.js";
import { el, withAttributes } from "./dom.js";
import { flameSection, sampledFlameSection } from "./flame.js";
import { heatSection } from "./heat.js";
import { overviewSection } from "./overview.js";
import { plotGrid } from "./plot.js";
import { tableSection } from "./table.js";
import { themeButton } from "./theme.js";
import { timelineSection } from "./timeline.js";
import { trafficSection } from "./traffic.js";

/** @type {(block: Paragraph | Table) => block is Table} */
function isTable(block) {
    return "rows" in block;
}

/** @type {(block: Paragraph | Table, accounts: Accounts | null) => HTMLElement | null} */
function blockElement(block, accounts) {
    return isTable(block) ? tableSection(block, accounts) : el("p", `paragraph ${block.tone}`, block.text);
}

/** @type {(data: PageData, lead: PageData["blocks"]) => HTMLElement} */
function pageHeader({ title, facts }, lead) {
    return el("header", "", el("h1", "", title),
        facts.length > 0 && el("dl", "facts",
            ...facts.map(([name, value]) => el("div", "", el("dt", "", name), el("dd", "", value)))),
        lead.length > 0 && el("div", "lead", ...lead.map((block) => blockElement(block, null))));
}

/** @type {(data: PageData) => HTMLElement} */
function pageContent(data) {
    const { run, blocks } = data, accounts = run && new Accounts(run);
    const leadSize = blocks.some(isTable) ? blocks.findIndex(isTable) : blocks.length;
    const rest = blocks.slice(leadSize), parts = rest.map((block) => blockElement(block, accounts));
    if (run && accounts) {
        const sizes = rest.findIndex((block) => isTable(block) && block.name === "message_sizes");
        if (sizes >= 0) parts[sizes] = el("div", "pair", trafficSection(run), parts[sizes]);
        else parts.push(trafficSection(run));
        const sampled = rest.findIndex((block) => isTable(block) && ["probes", "leaves", "functions"].includes(block.name));
        if (sampled >= 0) parts.splice(sampled, 0, sampledFlameSection(run));
        // These picture the accounts and the call tree, so they follow those two tables.
        const place = rest.findLastIndex((block) => isTable(block) && ["accounts", "paths"].includes(block.name)) + 1;
        parts.splice(place, 0, flameSection(run, accounts), callersSection(run, accounts), heatSection(run, accounts));
        parts.unshift(overviewSection(run, accounts), ...(data.timelines ?? []).map((timeline) => timelineSection(timeline, accounts)));
    }
    return el("main", "", pageHeader(data, blocks.slice(0, leadSize)), plotGrid(data.plots), ...parts);
}

/** @type {(content: HTMLElement) => HTMLElement} */
function topBar(content) {
    const links = [...content.querySelectorAll("section")].map((part, index) => {
        part.id = `${part.dataset.name}-${index + 1}`;
        return withAttributes(el("a", "", part.getAttribute("aria-label")), { href: `#${part.id}` });
    });
    return el("div", "top", el("b", "", "timebook"), el("nav", "", ...links), themeButton());
}

/** @type {PageData} */
const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
const pageMain = pageContent(pageData);
document.title = pageData.title;
document.body.append(topBar(pageMain), pageMain);
