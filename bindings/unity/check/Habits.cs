using System;
using Stage;
using UnityEngine;
using Wayfare.Unity;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    /// <summary>What scripts and scenes that were written for Unity's own navigation take for granted.</summary>
    internal static class Habits
    {
        private static readonly Vector3 s_west = new(-8, 0, 0), s_east = new(8, 0, 0);
        private static readonly int[] s_clockwise = { 0, 1, 2, 0, 2, 3 };

        public static void ZerosAreAllowed()
        {
            Program.Floor().areaCosts = new float[] { 0, 0, 5 };
            Program.Place<BoxCollider>(3, 1, 3).transform.localScale = Vector3.zero;
            Program.Place<WayfareObstacle>(0, 0, 5).transform.localScale = Vector3.zero;
            var (agent, parked) = (Program.Place<WayfareAgent>(-8), Program.Place<WayfareAgent>(0, 0, -8));
            (agent.angularSpeed, parked.acceleration, parked.speed) = (0, 0, 0);
            agent.SetDestination(s_east);
            Scene.Play(6);
            That(Scene.Log.Count == 0, string.Join(", ", Scene.Log));
            That(agent.state == AgentState.Arrived && agent.transform.forward == Vector3.forward);
            That(agent.GetAreaCost(1) == 1 && agent.GetAreaCost(2) == 5);
        }

        public static void AConvexPlaneIsAFloor()
        {
            var plane = Program.Place<MeshCollider>();
            var corners = new Vector3[] { new(0, 0, 0), new(0, 0, 9), new(9, 0, 9), new(9, 0, 0) };
            (plane.convex, plane.sharedMesh) = (true, new Mesh { vertices = corners, triangles = s_clockwise });
            That(Program.Place<WayfareSurface>().NavMesh.Locate(new Vector3(4, 0, 4)).Found);
        }

        public static void QueriesSeeObstaclesBeforeTheFirstFrame()
        {
            var surface = Program.Floor();
            Program.Place<WayfareObstacle>().size = new Vector3(1, 4, 30);
            That(!surface.Map.IsReachable(s_west, s_east));
            surface.Build();
            using var path = new Path<Vector3>();
            That(Program.Place<WayfareAgent>(-8).CalculatePath(s_east, path) && path.Status == PathStatus.Partial);
            var lost = Program.Place<WayfareAgent>(500);
            That(!lost.CalculatePath(s_east, path) && !lost.Raycast(s_east, out _));
        }

        public static void MovesWithinAFrameAddUp()
        {
            Program.Floor();
            var agent = Program.Place<WayfareAgent>();
            Scene.Play(0.1f);
            agent.Move(Vector3.right);
            agent.Move(Vector3.right);
            agent.nextPosition += Vector3.right;
            Scene.Play(0.1f);
            Near(agent.transform.position.x, 3);

            agent.updatePosition = false;
            Scene.Play(0.1f);
            (agent.transform.position, agent.updatePosition) = (s_west, true);
            Scene.Play(0.1f);
            Near(agent.transform.position.x, 3);
        }

        public static void AnyTimeScaleWorks()
        {
            Program.Floor();
            var agent = Program.Place<WayfareAgent>();
            Scene.Play(0.1f);
            (Time.timeScale, agent.transform.position) = (0, s_west);
            Scene.Play(0.1f);
            That(agent.transform.position == s_west);
            (Time.timeScale, agent.destination) = (1000, s_east);
            Scene.Play(0.5f);
            That(agent.state == AgentState.Arrived, agent.state);
        }

        public static void AnAgentChangesMaps()
        {
            var (first, second) = (Program.Floor(), Program.Place<WayfareSurface>());
            var agent = Program.Place<WayfareAgent>();
            Scene.Play(0.1f);
            agent.map = second;
            Scene.Play(0.1f);
            That(first.Crowd.Count == 0 && second.Crowd.Count == 1);
        }

        public static void AHandlerThatThrowsSilencesNoOther()
        {
            Program.Floor();
            var calls = 0;
            foreach (var z in new[] { -5, 5 })
            {
                var agent = Program.Place<WayfareAgent>(0, 0, z);
                agent.Happened += _ => throw new TimeoutException($"{++calls}");
                agent.SetDestination(new Vector3(3, 0, z));
            }
            Scene.Play(3);
            That(calls == 2 && Scene.Log.Count == 2);
        }

        public static void TheDefaultAgentPassesACorridorOfOneTile()
        {
            foreach (var source in new[] { SurfaceSource.Tilemap, SurfaceSource.TilemapCells })
            {
                var (surface, agent) = (Program.Place<WayfareSurface>(), Program.Place<WayfareAgent>(-2, -3));
                (surface.source, agent.map) = (source, surface);
                surface.walls = Program.Tiles(at => new Vector3(at.x, at.y, 0), at => at.x == 1 && at.y != 0);
                agent.SetDestination(new Vector3(4, -3, 0));
                Scene.Play(8);
                That(agent.state == AgentState.Arrived, (source, agent.state));
            }
        }
    }
}
