// The shapes and materials that bodies share. A shape lasts until the server has dropped it, and no body has it.
import type { Allowance } from "../allowance.js";
import type { Fields } from "../fields.js";
import type { Material } from "../scene.js";
import { readMaterial } from "./material.js";
import { StockedShape } from "./shape.js";

const MATERIAL_BYTES = 512;

export class Stock {
    /** Those that frames have shown and that have gone since, for the next frame to report. */
    readonly dropped: StockedShape[] = [];
    private readonly shapes = new Map<number, StockedShape>();
    private readonly materials = new Map<number, { material: Material; bytes: number }>();

    constructor(private readonly allowance: Allowance) {}

    shape(id: number): StockedShape | undefined {
        return this.shapes.get(id);
    }

    material(id: number): Material | undefined {
        return this.materials.get(id)?.material;
    }

    addShape(fields: Fields, messageBytes: number): void {
        const parent = fields.has("parent") ? (this.shape(fields.whole("parent")) ?? fields.fail("parent")) : undefined;
        const shape = new StockedShape(fields, messageBytes, parent, this.allowance);
        this.dropShape(shape.id);
        this.shapes.set(shape.id, shape);
    }

    addMaterial(fields: Fields, messageBytes: number): void {
        const id = fields.whole("id");
        this.dropMaterial(id);
        this.materials.set(id, {
            material: readMaterial(id, fields.keys),
            bytes: this.allowance.take(MATERIAL_BYTES + messageBytes),
        });
    }

    dropShape(id: number): void {
        const shape = this.shapes.get(id);
        if (shape) this.release(shape);
        this.shapes.delete(id);
    }

    dropMaterial(id: number): void {
        this.allowance.give(this.materials.get(id)?.bytes ?? 0);
        this.materials.delete(id);
    }

    dropAll(): void {
        for (const id of this.shapes.keys()) this.dropShape(id);
        for (const id of this.materials.keys()) this.dropMaterial(id);
    }

    release(shape: StockedShape): void {
        if (--shape.users) return;
        this.allowance.give(shape.bytes);
        if (shape.shown) this.dropped.push(shape);
    }
}
