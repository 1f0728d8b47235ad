// A triangle that covers the screen, for the shaders that work on each pixel.
import { BufferAttribute, BufferGeometry, Mesh, ShaderMaterial } from "three";
import type { IUniform } from "three";
import { SCREEN_VERTEX } from "./shaders/common.js";

export type Screen = Mesh<BufferGeometry, ShaderMaterial>;

export function makeScreen(fragmentShader: string, uniforms: Record<string, IUniform>): Screen {
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3));
    const material = new ShaderMaterial({ vertexShader: SCREEN_VERTEX, fragmentShader, uniforms, depthWrite: false });
    const screen = new Mesh(geometry, material);
    screen.frustumCulled = false;
    return screen;
}

export function disposeMesh(mesh: Screen): void {
    mesh.geometry.dispose();
    mesh.material.dispose();
}

export function setCoarse(material: ShaderMaterial, coarse: boolean): void {
    if ("COARSE" in material.defines === coarse) return;
    material.defines = coarse ? { COARSE: "" } : {};
    material.needsUpdate = true;
}
