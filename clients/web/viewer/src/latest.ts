/** Runs a slow job for one value at a time. Of those that come meanwhile, only the last is run. */
export class Latest<Value> {
    busy = false;
    private waiting: [Value] | undefined;

    /** `job` must not reject. */
    constructor(private readonly job: (value: Value) => Promise<unknown>) {}

    put(value: Value): void {
        this.waiting = [value];
        if (!this.busy) void this.run();
    }

    clear(): void {
        this.waiting = undefined;
    }

    private async run(): Promise<void> {
        this.busy = true;
        while (this.waiting) {
            const [value] = this.waiting;
            this.waiting = undefined;
            await this.job(value);
        }
        this.busy = false;
    }
}
