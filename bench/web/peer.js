// recast-navigation, set up as the native benchmarks set up Recast, Detour and dtCrowd.
import { Crowd } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

export const AGENT = { radius: 0.5, height: 2, step: 0.6, slope: 45 };
export const SPEED = 3.5;

/** The cell is a third of the radius, as in Unity. The rest is as in Recast's demo. */
export function bakePeer({ positions, indices }) {
  const [cs, ch] = [AGENT.radius / 3, 0.1];
  const { success, navMesh, error } = generateSoloNavMesh(positions, indices, {
    cs,
    ch,
    walkableRadius: 3,
    walkableHeight: Math.round(AGENT.height / ch),
    walkableClimb: Math.round(AGENT.step / ch),
    walkableSlopeAngle: AGENT.slope,
    maxEdgeLen: Math.round(12 / cs),
  });
  if (!success) throw new Error(error);
  return navMesh;
}

export const vector = ([x, y, z]) => ({ x, y, z });

/** Avoidance is at the demo's medium quality, which is cheaper than the package's default. */
export function peerCrowd(navMesh, trips) {
  const crowd = new Crowd(navMesh, { maxAgents: trips.length, maxAgentRadius: AGENT.radius });
  const quality = crowd.raw.getObstacleAvoidanceParams(0);
  Object.assign(quality, { velBias: 0.5, adaptiveDivs: 5, adaptiveRings: 2, adaptiveDepth: 2 });
  crowd.raw.setObstacleAvoidanceParams(0, quality);
  const settings = { radius: AGENT.radius, height: AGENT.height, maxSpeed: SPEED };
  for (const [from, to] of trips)
    crowd.addAgent(vector(from), settings).requestMoveTarget(vector(to));
  return crowd;
}
