// Light or dark: as the system is, until the reader chooses.
import { setting } from "./address.js";
import { button } from "./dom.js";

/** @type {() => HTMLElement} */
export function themeButton() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    /** @type {boolean | null} */
    let chosen = null;
    const choose = setting("theme", (theme) => {
        chosen = theme === "" ? null : theme === "dark";
        apply();
    });
    const toggle = button("control theme", "", () => choose(chosen ?? system.matches ? "light" : "dark"));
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
