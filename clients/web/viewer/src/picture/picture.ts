// Draws a room on a canvas. This is all that the rest of the viewer sees of how. Places are in the world.
import type { Frame, KerfEvent, Vec3 } from "@kerf/client";
import { Group, NeutralToneMapping, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import type { Box3, Ray } from "three";
import { SunLight } from "three/addons/lights/SunLight.js";
import { drawArc } from "./effects/arc.js";
import { Brushes } from "./effects/brushes.js";
import { Effects } from "./effects/effects.js";
import { Occlusion } from "./occlusion.js";
import { SETTINGS, governorFor, pixelRatioFor } from "./quality.js";
import type { Governor, Level, Quality } from "./quality.js";
import { disposeMesh, setCoarse } from "./screen.js";
import { Sky } from "./sky.js";
import { Solids } from "./solids/solids.js";
import { makeUniforms } from "./uniforms.js";
import type { Pick } from "./world/picking.js";
import { World } from "./world/world.js";
import type { Tint } from "./world/world.js";

export type { Level, Pick, Quality, Tint };

/** Metres that the view may stray from the origin that the GPU counts from. A float holds them to 0.03 mm. */
const ORIGIN_REACH = 256;

function gpuName(renderer: WebGLRenderer): string {
    const gl = renderer.getContext();
    const name = String(gl.getParameter(gl.RENDERER));
    const hidden = name.startsWith("WebKit") && gl.getExtension("WEBGL_debug_renderer_info");
    return hidden ? String(gl.getParameter(hidden.UNMASKED_RENDERER_WEBGL)) : name;
}

export class Picture {
    readonly renderer: WebGLRenderer;
    /** Its owner moves it and sets its `fov`. The picture sets its aspect, and its near and far planes. */
    readonly camera = new PerspectiveCamera(45);
    /** For overlays. */
    readonly scene = new Group();
    /** What the camera looks at. Shadows, haze and the near plane scale by its distance. */
    readonly focus = new Vector3();
    /** Called when the canvas needs a `render` that no frame asks for. */
    onStale: () => void = () => {};

    private readonly uniforms = makeUniforms();
    private readonly stage = new Scene();
    /** The camera, from the origin. */
    private readonly eye = new PerspectiveCamera();
    private readonly origin = new Vector3();
    private readonly sun = new SunLight();
    private readonly sky = new Sky(this.uniforms);
    private readonly occlusion = new Occlusion(this.uniforms);
    private readonly solids = new Solids(this.uniforms);
    private readonly world = new World(this.solids);
    private readonly effects = new Effects(this.solids, this.world);
    private readonly brushes = new Brushes(this.uniforms);
    private readonly governor: Governor;
    private readonly restored = (): void => this.onStale();
    private size = { width: 1, height: 1, ratio: 1 };
    /** That the canvas and the maps are sized for. */
    private applied: Level | undefined;
    private compiled = 0;
    private arc: { points: Vector3[]; blocked: boolean } | undefined;

    /** `auto` follows the pace of frames. */
    quality: Quality;

    /** Throws if the browser has no WebGL 2. */
    constructor(canvas: HTMLCanvasElement, options: { quality?: Quality } = {}) {
        this.quality = options.quality ?? "auto";
        this.renderer = new WebGLRenderer({
            canvas,
            antialias: this.quality !== "low",
            powerPreference: "high-performance",
        });
        this.renderer.toneMapping = NeutralToneMapping;
        this.renderer.shadowMap.enabled = true;
        this.governor = governorFor(gpuName(this.renderer), matchMedia("(pointer: coarse)").matches);
        this.sun.castShadow = true;
        this.sun.shadow.radius = 4; // keeps the widest filter within its cascade
        this.sun.position.copy(this.uniforms.toSun.value);
        this.stage.add(this.sun, this.sky.mesh, this.solids.opaque, this.solids.clear, this.brushes.group, this.scene);
        canvas.addEventListener("webglcontextrestored", this.restored);
        this.resize(canvas.clientWidth, canvas.clientHeight, 1);
    }

    /** The one in use. */
    get level(): Level {
        return this.quality === "auto" ? this.governor.level : this.quality;
    }

    /** Whether the picture changes with the room's time, even if no body moves. */
    get animating(): boolean {
        return this.effects.animating;
    }

    /** In CSS pixels. The canvas's style is left to the page. */
    resize(width: number, height: number, devicePixelRatio: number): void {
        this.size = { width: Math.max(width, 1), height: Math.max(height, 1), ratio: devicePixelRatio };
        this.camera.aspect = this.size.width / this.size.height;
        this.camera.updateProjectionMatrix();
        this.applied = undefined;
    }

    /** It needs every frame that the client gives, for their events. It leaves the GPU alone. */
    update(frame: Frame): void {
        this.effects.puffs = SETTINGS[this.level].puffs;
        this.effects.prepare(frame);
        this.world.update(frame);
        this.effects.update(frame);
        this.uniforms.time.value = frame.time;
    }

    /** Shows an explosion's cloud even if no frame brings the event, as after a seek or in a hidden tab. */
    event(event: KerfEvent): void {
        this.effects.raiseCloud(event);
    }

    /** Forgets all that it has been shown. */
    reset(): void {
        this.effects.clear();
        this.world.clear();
        this.arc = undefined;
    }

    render(): void {
        if (this.renderer.getContext().isContextLost()) return;
        const start = performance.now();
        if (this.quality === "auto") requestAnimationFrame(() => this.governor.frame(performance.now() - start));
        if (this.applied !== this.level) this.applyLevel();
        this.followCamera();
        const { earthly, ground } = this.world;
        this.uniforms.daylight.value = Number(earthly);
        if (ground) this.uniforms.groundColor.value.copy(ground.solid.model.coats[0].paint.color);

        this.brushes.begin(this.origin, this.eye);
        this.effects.draw(this.brushes);
        if (this.arc) drawArc(this.brushes, this.arc.points, this.arc.blocked);
        this.brushes.end();
        // New shaders then compile side by side, and those of effects before the first cut needs them.
        if (this.compiled !== this.solids.programs.count) this.renderer.compile(this.stage, this.eye);
        this.compiled = this.solids.programs.count;
        this.occlusion.render(this.renderer, this.solids.opaque, this.solids.programs.depth, this.eye);
        this.scene.position.copy(this.origin).negate();
        this.renderer.render(this.stage, this.eye);
        this.scene.position.set(0, 0, 0);
    }

    /** Of what is worth framing, which the ground is not. Empty if there is nothing. */
    bounds(): Box3 {
        return this.world.bounds();
    }

    boundsOf(id: number): Box3 | undefined {
        return this.world.view(id)?.bounds();
    }

    /** The nearest body or soft body, as it is drawn. Sensors and the hidden body are passed over. */
    pick(ray: Ray, through?: number): Pick | undefined {
        return this.world.pick(ray, through);
    }

    highlight(id: number | undefined): void {
        this.world.highlight(id);
    }

    /** The function is asked about each body, now and in each `update`. */
    tint(tint: Tint | undefined): void {
        this.world.tint(tint);
    }

    /** One body, as for a view from inside it. */
    hide(id: number | undefined): void {
        this.world.hide(id);
    }

    showArc(points: readonly Readonly<Vec3>[] | undefined, options: { blocked?: boolean } = {}): void {
        this.arc = points && {
            points: points.map((point) => new Vector3(...point)),
            blocked: options.blocked ?? false,
        };
    }

    dispose(): void {
        this.reset();
        this.renderer.domElement.removeEventListener("webglcontextrestored", this.restored);
        disposeMesh(this.sky.mesh);
        for (const held of [
            this.solids,
            this.brushes,
            this.occlusion,
            this.sun,
            this.uniforms.noiseMap.value,
            this.renderer,
        ])
            held.dispose();
    }

    private applyLevel(): void {
        const settings = SETTINGS[(this.applied = this.level)];
        const { width, height, ratio } = this.size;
        const { shadow } = this.sun;
        this.renderer.setDrawingBufferSize(width, height, pixelRatioFor(settings, width, height, ratio));
        this.renderer.getDrawingBufferSize(this.uniforms.screenSize.value);
        this.occlusion.resize(settings.occlusion);
        this.uniforms.shadowTaps.value = settings.shadowTaps;
        this.solids.programs.setCoarse(settings.occlusion === 0);
        setCoarse(this.sky.mesh.material, settings.occlusion === 0);
        if (shadow.mapSize.x === settings.shadowSize) return;
        shadow.mapSize.setScalar(settings.shadowSize);
        shadow.dispose();
        shadow.map = null;
    }

    private followCamera(): void {
        const { camera, eye, origin, uniforms } = this;
        const distance = Math.max(camera.position.distanceTo(this.focus), 0.05);
        if (camera.position.distanceTo(origin) > ORIGIN_REACH) origin.copy(camera.position).round();
        this.solids.rebase(origin);

        const altitude = camera.position.y - (this.world.ground?.solid.position.y ?? camera.position.y);
        uniforms.hazeDistance.value = Math.max(450, 12 * distance, 30 * altitude);
        camera.near = Math.max(distance / 40, 0.01);
        camera.far = 5 * uniforms.hazeDistance.value;
        camera.updateProjectionMatrix();
        uniforms.nearAndFar.value.set(camera.near, camera.far);
        eye.copy(camera, false).position.sub(origin);
        eye.updateMatrixWorld();
        this.sky.follow(eye);
        // In steps, since the shadows' texels crawl while their size changes.
        this.sun.shadow.camera.far = 2 ** (Math.ceil(3 * Math.log2(5 * distance + 4)) / 3);
    }
}
