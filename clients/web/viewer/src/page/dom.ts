// Finds and makes elements. All text goes in as text, so nothing that a client names can become markup.

export function byId<Kind extends Element = HTMLElement>(id: string): Kind {
    const element = document.querySelector<Kind>(`#${id}`);
    if (!element) throw new Error(`The page has no #${id}`);
    return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    ...children: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
}

/** These two leave the page alone if nothing changes, so each frame may call them. */
export function setText(element: Element, text: string): void {
    if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | boolean): void {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** Fills a `dl`. */
export function setFacts(list: Element, facts: readonly (readonly [string, string])[]): void {
    list.replaceChildren(...facts.flatMap(([term, value]) => [make("dt", term), make("dd", value)]));
}

/** Makes a button that pauses into one that plays, or back. */
export function showPaused(button: HTMLElement, paused: boolean): void {
    const use = button.querySelector("use")!;
    setAttribute(use, "href", use.href.baseVal.replace(/#.*/, paused ? "#play" : "#pause"));
    setAttribute(button, "aria-label", paused ? "Play" : "Pause");
    setAttribute(button, "title", paused ? "Play (P)" : "Pause (P)");
}

/** "rope_bridge" becomes "Rope bridge". */
export function titleOf(name: string): string {
    return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function shorten(text: string, length: number): string {
    return text.length > length ? `${text.slice(0, length)}…` : text;
}
