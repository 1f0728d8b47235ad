import type { Vector2 } from "three";

/** What one finger or the left button does. Points are the view's. */
export interface Tool {
    readonly hint: string;
    readonly cursor: string;
    /** The kinds to choose from, such as weapons, and the one in use. */
    readonly kinds?: readonly string[];
    kind?: string;

    /** It gives up whatever it has begun, and takes its previews away. */
    cancel?(): void;
    hover?(point: Vector2): void;
    /** The pointer has left the view. */
    leave?(): void;
    /** Returns whether it takes the drag. If not, that turns the camera, and a press that doesn't move is a `tap`. */
    press?(point: Vector2): boolean;
    drag?(point: Vector2): void;
    release?(point: Vector2): void;
    /** Enter is one too, at the middle of the view. */
    tap?(point: Vector2, byKey: boolean): void;
    /** In each frame in which the picture has changed. */
    refresh?(): void;
}
