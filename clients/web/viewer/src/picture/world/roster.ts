// Keeps one thing drawn for each item of a list that changes from frame to frame.

export interface Drawn<Item> {
    /** Called in each frame that has the item, the first too. */
    update(item: Item): void;
    dispose(): void;
}

export class Roster<Item, View extends Drawn<Item>> {
    private readonly entries = new Map<unknown, { view: View; seen: number }>();
    private serial = 0;

    /** Items with the same key, which by default is the object itself, are one thing. */
    constructor(
        private readonly make: (item: Item) => View,
        private readonly keyOf: (item: Item) => unknown = (item) => item,
    ) {}

    get(key: unknown): View | undefined {
        return this.entries.get(key)?.view;
    }

    *views(): Iterable<View> {
        for (const entry of this.entries.values()) yield entry.view;
    }

    update(items: readonly Item[]): void {
        const seen = ++this.serial;
        for (const item of items) {
            const key = this.keyOf(item);
            let entry = this.entries.get(key);
            if (!entry) this.entries.set(key, (entry = { view: this.make(item), seen }));
            entry.seen = seen;
            entry.view.update(item);
        }
        if (this.entries.size === items.length) return;
        for (const [key, entry] of this.entries) {
            if (entry.seen === seen) continue;
            entry.view.dispose();
            this.entries.delete(key);
        }
    }
}
