// The values that all the picture's shaders share.
import {
    Color,
    Data3DTexture,
    LinearFilter,
    LinearMipmapLinearFilter,
    RepeatWrapping,
    Vector2,
    Vector3,
    Vector4,
} from "three";
import type { IUniform, Texture } from "three";
import { NOISE_SIDE, noiseVolume } from "./noise.js";

/** Places are from the picture's origin, which follows the view. */
export type Uniforms = {
    noiseMap: IUniform<Data3DTexture>;
    poseTable: IUniform<Texture | null>;
    coatTable: IUniform<Texture | null>;
    /** These two cover the screen, if `hasDepth`. */
    depthMap: IUniform<Texture | null>;
    occlusionMap: IUniform<Texture | null>;
    hasDepth: IUniform<boolean>;
    /** In pixels. */
    screenSize: IUniform<Vector2>;
    nearAndFar: IUniform<Vector2>;
    shadowTaps: IUniform<number>;
    toSun: IUniform<Vector3>;
    groundColor: IUniform<Color>;
    /** 1 under the sky, and 0 in space. */
    daylight: IUniform<number>;
    hazeDistance: IUniform<number>;
    /** The brightest explosion: its place and its reach. */
    flash: IUniform<Vector4>;
    flashColor: IUniform<Color>;
    /** A ball of smoke that shades the solids: its place and radius, and the share of the sun that it takes. */
    pall: IUniform<Vector4>;
    pallShade: IUniform<number>;
    /** The room's, in seconds. */
    time: IUniform<number>;
};

function noiseTexture(): Data3DTexture {
    const texture = new Data3DTexture(noiseVolume(), NOISE_SIDE, NOISE_SIDE, NOISE_SIDE);
    texture.wrapS = texture.wrapT = texture.wrapR = RepeatWrapping;
    texture.magFilter = LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
    texture.needsUpdate = true;
    return texture;
}

export function makeUniforms(): Uniforms {
    return {
        noiseMap: { value: noiseTexture() },
        poseTable: { value: null },
        coatTable: { value: null },
        depthMap: { value: null },
        occlusionMap: { value: null },
        hasDepth: { value: false },
        screenSize: { value: new Vector2(1, 1) },
        nearAndFar: { value: new Vector2(0.1, 1000) },
        shadowTaps: { value: 1 },
        toSun: { value: new Vector3(-0.7, 0.6, 0.39).normalize() },
        groundColor: { value: new Color(0.3, 0.3, 0.3) },
        daylight: { value: 1 },
        hazeDistance: { value: 1000 },
        flash: { value: new Vector4(0, 0, 0, 1) },
        flashColor: { value: new Color(0, 0, 0) },
        pall: { value: new Vector4(0, 0, 0, 1) },
        pallShade: { value: 0 },
        time: { value: 0 },
    };
}
