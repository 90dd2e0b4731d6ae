using System;
using System.Numerics;
using System.Threading;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Safety
    {
        public static void ForgottenObjectsAreFreed()
        {
            var before = NativeObject.LiveCount;
            // On a thread of its own, since Mono takes whatever is left on a stack for a reference.
            var maker = new Thread(() =>
            {
                for (var i = 0; i < 100; i++) _ = new Grid<Vector2>(4, 4).FindPath(Vector2.Zero, Vector2.One);
            });
            maker.Start();
            maker.Join();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            That(NativeObject.LiveCount < before + 10, NativeObject.LiveCount);
        }

        public static void MistakesThrow()
        {
            using var grid = new Grid<Vector2>(4, 4);
            using var path = grid.FindPath(Vector2.Zero, Vector2.One);
            var error = Throws<WayfareException>(() => grid.FindPath(Vector2.Zero, new Vector2(float.NaN, 0), path));
            That(error.Code == ResultCode.Invalid && error.Message.Contains("NaN", StringComparison.Ordinal));
            That(path.Points.IsEmpty && path.Status != PathStatus.Complete);
            That(Throws<WayfareException>(() => grid[4, 0] = 1).Code == ResultCode.OffMap);
            That(Throws<WayfareException>(() => grid.RemoveObstacle(default)).Code == ResultCode.Stale);
            That(Throws<WayfareException>(() => Map<Vector2>.Load(new byte[9])).Code == ResultCode.Unreadable);
            Throws<ArgumentOutOfRangeException>(() => _ = new Grid<Vector2>(-1, 4));
            grid.Dispose();
            Throws<ObjectDisposedException>(() => grid.GetCost(0));
            Throws<ObjectDisposedException>(() => grid.FindPath(new Cell(0, 0), new Cell(1, 1), path));
        }

        public static void OnlyVectorsOfEnoughFloatsArePoints()
        {
            using var graph = new Graph<Vector3>();
            var before = NativeObject.LiveCount;
            Throws<ArgumentException>(() => Map<Vector2>.Load(graph.Save()));
            That(NativeObject.LiveCount <= before);
            Throws<ArgumentException>(() => _ = new Grid<Cell>(4, 4));
            Throws<ArgumentException>(() => _ = new Crowd<double>());
            Throws<ArgumentException>(() => _ = new Crowd<Vector2>(3));
        }

        public static void WhatACallbackThrowsComesOutOfTheCall()
        {
            using var graph = new Graph<Vector2>();
            graph.AddWaypoint(Vector2.Zero);
            graph.AddWaypoint(Vector2.One);
            using var sight = Sight.Create<Vector2>((_, _) => throw new TimeoutException());
            Throws<TimeoutException>(() => graph.LinkWithin(5, sight));
            Throws<TimeoutException>(() => graph.NearestWaypoint(Vector2.UnitX, new Query { Sight = sight }));
        }

        public static void AFrameMakesNoGarbage()
        {
            using var mesh = Maps.Square<Vector3>((x, y) => new(x, y, 0));
            using var crowd = new Crowd<Vector3>(2);
            using var path = new Path<Vector3>();
            using var filter = new Filter(new Price(1, 2));
            var (query, settings) = (new Query { Filter = filter }, new AgentSettings());
            var agents = new[] { crowd.Add(new(1, 1, 0)), crowd.Add(new(3, 1, 0)) };
            var route = new Vector3[] { new(9, 1, 0), new(1, 9, 0) };
            var crate = mesh.AddObstacle(Footprint.Circle(new Vector2(10, 10), 1));
            var frame = 0;
            NoGarbage(() =>
            {
                mesh.MoveObstacle(crate, Footprint.Box(new Vector2(10, 10), Vector2.One, frame++ % 7));
                That(mesh.FindPath(new(1, 1, 0), new(19, 19, 0), path, query).Points.Length > 2);
                That(path.IsCurrent);
                That(path.GetLinks().IsEmpty);
                That(mesh.Raycast(new(1, 1, 0), new(19, 19, 0)).Found);
                crowd.SetSettings(agents[0], settings);
                crowd.SetDestination(agents[0], crowd[agents[1]].Position);
                crowd.Patrol(agents[1], route);
                crowd.Step(mesh, 0.02f);
                crowd.SetPositions(agents, crowd.GetPositions());
                That(crowd.GetAgents().Length == 2 && crowd.GetEvents().Length < 9);
            });
        }
    }
}
