// Light or dark: as the system is, until the reader chooses.
import { button } from "./dom.js";

/** @type {() => HTMLElement} */
export function themeButton() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    /** @type {boolean | null} */
    let chosen = null;
    const toggle = button("control", "", () => {
        chosen = !(chosen ?? system.matches);
        apply();
    });
    /** @type {() => void} */
    function apply() {
        const dark = chosen ?? system.matches;
        document.documentElement.dataset.theme = dark ? "dark" : "light";
        toggle.textContent = dark ? "Light" : "Dark";
        toggle.setAttribute("aria-label", `Switch to the ${dark ? "light" : "dark"} theme`);
    }
    system.addEventListener("change", apply);
    apply();
    return toggle;
}
