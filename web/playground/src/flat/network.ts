// Draws a waypoint graph.
import type { Dimensions, Graph, Vec2, WaypointId } from "wayfare";
import type { Plane } from "./plane.js";
import { flat } from "./setting.js";

const MOST_NAMES = 200;

/** A graph as it was when this was made, seen from above. */
export class Network {
  readonly dots = new Map<WaypointId, { at: Vec2; name?: string; enabled: boolean }>();
  readonly links: { ends: [Vec2, Vec2]; oneWay?: boolean; enabled?: boolean }[];

  constructor(graph: Graph<Dimensions>) {
    for (const { id, waypoint } of graph.waypoints())
      this.dots.set(id, { ...waypoint, at: flat(waypoint.position) });
    const at = (id: WaypointId): Vec2 => this.dots.get(id)?.at ?? [0, 0];
    this.links = graph.links().map(({ link }) => ({ ...link, ends: [at(link.from), at(link.to)] }));
  }

  /** The nearest waypoint within `reach`, whatever lies between. */
  near([x, y]: Vec2, reach: number): WaypointId | undefined {
    let [nearest, least]: [WaypointId | undefined, number] = [undefined, reach];
    for (const [id, { at }] of this.dots) {
      const distance = Math.hypot(at[0] - x, at[1] - y);
      if (distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  }

  drawLinks(plane: Plane): void {
    const lines = (enabled: boolean) =>
      this.links.filter((link) => link.enabled === enabled).map(({ ends }) => ends);
    plane.stroke(lines(true), "#35d0ba99", 1.75);
    plane.stroke(lines(false), "#93a4b633", 1.75);
    const arrow = ([[x, y], [toX, toY]]: [Vec2, Vec2]): Vec2[] => {
      const size = 7 / plane.scale / Math.hypot(toX - x, toY - y);
      const [dx, dy, midX, midY] = [
        (toX - x) * size,
        (toY - y) * size,
        (x + toX) / 2,
        (y + toY) / 2,
      ];
      return [
        [midX - dx - dy, midY - dy + dx],
        [midX, midY],
        [midX - dx + dy, midY - dy - dx],
      ];
    };
    plane.stroke(
      this.links.filter(({ oneWay }) => oneWay).map(({ ends }) => arrow(ends)),
      "#35d0ba",
      2,
    );
  }

  drawDots(plane: Plane): void {
    const [{ context, scale }, isSmall] = [plane, this.dots.size <= MOST_NAMES];
    Object.assign(context, {
      strokeStyle: "#0d131a",
      lineWidth: 2 / scale,
      font: "12px system-ui",
    });
    for (const { at, name, enabled } of this.dots.values()) {
      context.fillStyle = enabled ? "#d9fff8" : "#55657a";
      context.beginPath();
      context.arc(...at, (isSmall ? 6 : 3) / scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
      if (!name || !isSmall) continue;
      context.save();
      context.transform(1 / scale, 0, 0, 1 / scale, ...at);
      context.fillText(name.slice(0, 40), 9, -8);
      context.restore();
    }
  }
}
