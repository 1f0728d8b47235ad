// Rows of floats in a texture, which vertices name by number. It grows, and reuses the rows that are given back.
import { DataTexture, FloatType, RGBAFormat } from "three";
import type { IUniform, Texture } from "three";
import { ROWS_ACROSS } from "../shaders/solid.js";

export class Table {
    /** A row starts at its number times `stride`. Growth replaces the array. */
    data = new Float32Array(0);
    readonly stride: number;
    private readonly spare: number[] = [];
    private rows = 0;

    constructor(
        texels: number,
        private readonly uniform: IUniform<Texture | null>,
    ) {
        this.stride = 4 * texels;
        this.grow(1);
    }

    get used(): number {
        return this.rows - this.spare.length;
    }

    take(): number {
        const row = this.spare.pop() ?? this.rows++;
        if (row * this.stride >= this.data.length) this.grow((2 * row) / ROWS_ACROSS);
        return row;
    }

    give(row: number): void {
        this.spare.push(row);
    }

    /** After a write to `data`. */
    touch(): void {
        if (this.uniform.value) this.uniform.value.needsUpdate = true;
    }

    dispose(): void {
        this.uniform.value?.dispose();
    }

    private grow(lines: number): void {
        const data = new Float32Array(lines * ROWS_ACROSS * this.stride);
        data.set(this.data);
        this.data = data;
        this.dispose();
        this.uniform.value = new DataTexture(data, (ROWS_ACROSS * this.stride) / 4, lines, RGBAFormat, FloatType);
        this.touch();
    }
}
