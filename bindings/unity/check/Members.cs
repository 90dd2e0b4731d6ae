using System;
using System.Collections.Generic;
using System.Linq;
using Stage;
using UnityEngine;
using Wayfare.Unity;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Members
    {
        public static void AGuardChasesThePlayerWithNoGarbage()
        {
            var agent = Program.Place<WayfareAgent>(-8, 1, 0);
            (agent.baseOffset, agent.stoppingDistance) = (1, 1.5f);
            agent.gameObject.AddComponent<CapsuleCollider>();
            var player = Program.Place<WayfareObstacle>(8, 0.5f, 0);
            (player.carving, agent.gameObject.AddComponent<Guard>().player) = (false, player.transform);
            That(!agent.SetDestination(Vector3.zero) && !agent.isOnNavMesh);
            Program.Floor();
            var crate = Program.Place<WayfareObstacle>(0, 1, 0);
            crate.size = new Vector3(2, 2, 10);
            Scene.Play(1);
            That(agent.hasPath && Mathf.Abs(agent.steeringTarget.z) > 5 && agent.remainingDistance > 16);
            Near((agent.transform.forward - agent.velocity.normalized).magnitude, 0, 0.05);
            Scene.All("OnDrawGizmosSelected")();
            That(Scene.Drawn > 10);

            var frame = Scene.All("Update");
            NoGarbage(() =>
            {
                agent.speed += 0.001f;
                agent.SetAreaCost(3, 2);
                crate.transform.position += new Vector3(0.001f, 0, 0);
                player.transform.position += new Vector3(0, 0, 0.01f);
                frame();
            });
            Scene.Play(6);
            Near((agent.transform.position - Vector3.up * 0.5f - player.transform.position).magnitude, 1.5, 0.4);
            That(Scene.Log.Count == 0);
        }

        public static void AnAgentActsAsUnitysDoes()
        {
            var surface = Program.Floor();
            var agent = Program.Place<WayfareAgent>(-8);
            var events = new List<EventKind>();
            agent.Happened += events.Add;
            That(agent.remainingDistance == 0 && agent.SetDestination(new Vector3(-4, 0, 0)));
            Scene.Play(3);
            That(events.Single() == EventKind.Arrived);
            That(agent.remainingDistance == 0);
            That(!agent.pathPending);
            That(!agent.hasPath);
            agent.destination = new Vector3(8, 0, 0);
            That(agent.pathPending || agent.remainingDistance > 11, agent.remainingDistance);
            agent.isStopped = true;
            Scene.Play(1);
            agent.Move(new Vector3(0, 0, 50));
            Near(agent.transform.position.z, 9.5, 0.1);
            That(agent.Warp(Vector3.zero) && agent.Raycast(new Vector3(30, 0, 0), out var hit)
                && agent.FindClosestEdge(out hit) && hit.Distance > 9);
            surface.Build();
            (agent.isStopped, agent.updatePosition) = (false, false);
            Scene.Play(4);
            That(agent.transform.position == Vector3.zero && agent.nextPosition.x > 7.9f);
        }

        public static void AreasAndLinksComeAndGo()
        {
            Program.Floor();
            Program.Place<WayfareArea>().size = new Vector3(2, 2, 30);
            var agent = Program.Place<WayfareAgent>(-8);
            (agent.areaMask, agent.autoTraverseOffMeshLink) = (~2, false);
            using var path = new Path<Vector3>();
            Scene.Play(0.1f);
            That(agent.CalculatePath(new Vector3(8, 0, 0), path) && path.Status == PathStatus.Partial);
            var link = Program.Place<WayfareLink>(0, 0, 5);
            (link.transform.localScale, link.width) = (Vector3.one * 2, 4);
            agent.SetDestination(new Vector3(8, 0, 0));
            Scene.Play(4);
            That(agent.isOnOffMeshLink && agent.currentOffMeshLinkData.Link == link.Id);
            Near(agent.currentOffMeshLinkData.To.z, 3, 0.6);
            agent.CompleteOffMeshLink();
            link.enabled = false;
            Scene.Play(4);
            That(agent.state == AgentState.Arrived);
            That(agent.CalculatePath(new Vector3(-8, 0, 0), path));
            That(path.Status == PathStatus.Partial);
        }

        public static void InTwoDimensionsZIsLeftAlone()
        {
            var surface = Program.Place<WayfareSurface>();
            (surface.source, surface.ground) =
                (SurfaceSource.Tilemap, Program.Tiles(at => new Vector3(at.x, at.y, 0), _ => true));
            Program.Place<WayfareObstacle>(1).size = new Vector3(1, 4, 1);
            var agent = Program.Place<WayfareAgent>(-2, 0, -7);
            agent.SetDestination(new Vector3(4, 0, 5));
            Scene.Play(0.7f);
            That(Mathf.Abs(agent.transform.position.y) > 1 && agent.transform.forward == Vector3.forward);
            Near((agent.transform.up - agent.velocity.normalized).magnitude, 0, 0.3);
            Scene.Play(4);
            Near((agent.transform.position - new Vector3(4, 0, -7)).magnitude, 0);
        }

        public static void WaypointsLinkRoundWalls()
        {
            var graph = Program.Place<WayfareWaypoints>();
            (graph.walls, graph.linkDistance) = (Program.Floor(), 15);
            Program.Place<BoxCollider>(0, 0, -4).size = new Vector3(1, 6, 12);
            var waypoints =
                new[] { (-5, -5), (0, 6), (5, -5) }.Select(at => Program.Place<WayfareWaypoint>(at.Item1, 0, at.Item2))
                .ToArray();
            foreach (var waypoint in waypoints) waypoint.transform.parent = graph.transform;
            var agent = Program.Place<WayfareAgent>(-5, 0, -5);
            agent.map = graph;
            agent.SetDestination(new Vector3(5, 0, -5));
            Scene.Play(9);
            That(graph.Map.GetLines().Length == 2 && agent.state == AgentState.Arrived);
            waypoints[1].enabled = false;
            That(graph.Map.GetLines().Length == 0);
        }

        public static void BadSettingsStopOnlyTheirOwnAgent()
        {
            Program.Floor();
            var (bad, good) = (Program.Place<WayfareAgent>(-8), Program.Place<WayfareAgent>(8));
            good.SetDestination(Vector3.zero);
            bad.speed = float.NaN;
            Scene.Play(4);
            That(!bad.enabled);
            That(good.state == AgentState.Arrived);
            That(Scene.Log.Single().Contains("speed", StringComparison.Ordinal));
        }
    }
}
