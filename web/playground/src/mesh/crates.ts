import {
  BoxGeometry,
  Group,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  type Raycaster,
} from "three";
import type { ObstacleId, Vec3 } from "wayfare";
import { type AnyMesh, cube } from "./ground.js";
import { discard } from "./world.js";

/** The obstacles that the user has dropped. They outlive the mesh that they carve. */
export class Crates {
  readonly model = new Group();
  readonly #ids = new Map<Object3D, ObstacleId>();

  get count(): number {
    return this.#ids.size;
  }

  under(ray: Raycaster): Object3D | undefined {
    this.model.updateMatrixWorld();
    return ray.intersectObjects(this.model.children)[0]?.object;
  }

  add(mesh: AnyMesh, floor: Vec3, side: number): void {
    const crate = new Mesh(new BoxGeometry(), new MeshLambertMaterial({ color: 0xe8923a }));
    crate.castShadow = true;
    crate.scale.setScalar(side);
    crate.rotation.y = 0.7 * (1 + this.count);
    crate.position.set(...floor).y += side / 2;
    this.#ids.set(crate, mesh.addObstacle(footprint(mesh, crate)));
    this.model.add(crate);
  }

  move(mesh: AnyMesh, crate: Object3D, floor: Vec3): void {
    const id = this.#ids.get(crate);
    crate.position.set(...floor).y += crate.scale.y / 2;
    if (id !== undefined) mesh.moveObstacle(id, footprint(mesh, crate));
  }

  remove(mesh: AnyMesh, crate: Object3D): void {
    const id = this.#ids.get(crate);
    if (id !== undefined) mesh.removeObstacle(id);
    this.#ids.delete(crate);
    discard(crate);
  }

  /** Carves them all into a new mesh. */
  carve(mesh: AnyMesh): void {
    for (const crate of this.#ids.keys())
      this.#ids.set(crate, mesh.addObstacle(footprint(mesh, crate)));
  }
}

function footprint(mesh: AnyMesh, { position, scale, rotation }: Object3D) {
  return cube(mesh, position.toArray(), scale.x, rotation.y);
}
