import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  Line,
  Mesh,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Vec2, Vec3 } from "wayfare";
import { h } from "../dom.js";
import type { View } from "../scene.js";

/** Frees what an object and its children hold on the graphics card, and takes it out of its scene. */
export function discard(object?: Object3D): void {
  object?.removeFromParent().traverse((part) => {
    if (!(part instanceof Mesh || part instanceof Line)) return;
    part.geometry.dispose();
    part.material.dispose();
  });
}

/** A lit scene that can be orbited. It is drawn only when something has changed. */
export class World implements View<Vec3> {
  readonly #renderer = new WebGLRenderer({ antialias: true, alpha: true });
  readonly canvas = this.#renderer.domElement;
  readonly element = h("div", { className: "view" }, this.canvas);
  readonly scene = new Scene();
  readonly #camera = new PerspectiveCamera(32);
  readonly controls = new OrbitControls(this.#camera, this.canvas);
  readonly #sun = new DirectionalLight(0xfff1dc, 2.1);
  readonly #observer = new ResizeObserver(() => this.#resize());
  #frame = 0;
  /** What the pointer lands on: the first of these that it hits at all. */
  floors: Object3D[] = [];
  /** The diameter of what is shown. */
  span = 0;

  constructor(private readonly beforeDrawing: () => void) {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.scene.add(new HemisphereLight(0xcfe2ff, 0x4a4658, 1.35), this.#sun, this.#sun.target);
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => this.redraw());
    this.#observer.observe(this.element);
  }

  /** Points the camera and the sun at an object. */
  lookAt(object: Object3D, from: Vec3): void {
    const { center, radius } = new Box3().setFromObject(object).getBoundingSphere(new Sphere());
    if (!(radius > 0)) return;
    this.span = 2 * radius;
    Object.assign(this.#camera, { near: radius / 50, far: 40 * radius }).updateProjectionMatrix();
    this.controls.target.copy(center).y -= 0.17 * radius;
    this.#camera.position
      .set(...from)
      .setLength(2.85 * radius)
      .add(this.controls.target);
    this.controls.maxDistance = 20 * radius;
    this.controls.update();
    this.#sun.target.position.copy(center);
    this.#sun.position
      .set(-0.7, 1, 0.35)
      .setLength(2 * radius)
      .add(center);
    const { shadow } = this.#sun;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: radius,
      far: 3 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    Object.assign(shadow, { normalBias: radius / 400, radius: 2 });
    this.recastShadows();
  }

  recastShadows(): void {
    this.#renderer.shadowMap.needsUpdate = true;
    this.redraw();
  }

  redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#camera.updateMatrixWorld();
      this.beforeDrawing();
      this.#renderer.render(this.scene, this.#camera);
    });
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.#renderer.setSize(width, height, false);
    // A narrow view moves back, so that the level's sides stay in it.
    Object.assign(this.#camera, {
      aspect: width / height,
      zoom: Math.min(1, width / height / 1.25),
    }).updateProjectionMatrix();
    this.redraw();
  }

  toScreen(position: Vec3): Vec2 {
    const { x, y } = new Vector3(...position).project(this.#camera);
    return [((1 + x) * this.element.clientWidth) / 2, ((1 - y) * this.element.clientHeight) / 2];
  }

  /** The ray through the pointer. */
  ray({ clientX, clientY }: MouseEvent): Raycaster {
    const [{ left, top, width, height }, ray] = [
      this.element.getBoundingClientRect(),
      new Raycaster(),
    ];
    ray.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.#camera,
    );
    return ray;
  }

  pick(event: MouseEvent): Vec3 | undefined {
    const ray = this.ray(event);
    for (const floor of this.floors) {
      const [hit] = ray.intersectObject(floor, false);
      if (hit) return hit.point.toArray();
    }
    return undefined;
  }

  dispose(): void {
    cancelAnimationFrame(this.#frame);
    this.#observer.disconnect();
    this.controls.dispose();
    discard(this.scene);
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }
}
