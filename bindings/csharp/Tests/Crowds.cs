using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Crowds
    {
        private static NavMesh<Vector2> Square() => Maps.Square<Vector2>((x, y) => new(x, y));

        private static List<EventKind> Run(Crowd<Vector2> crowd, Map<Vector2> map, int seconds)
        {
            var events = new List<EventKind>();
            for (var step = 0; step < 30 * seconds; step++)
            {
                crowd.Step(map, 1 / 30f);
                events.AddRange(crowd.GetEvents().ToArray().Select(happened => happened.Kind));
            }
            return events;
        }

        public static void OrdersAreObeyed()
        {
            using var mesh = Square();
            using var crowd = new Crowd<Vector2>();
            crowd.Configure(new CrowdSettings { StuckAfter = 20 });
            var agent = crowd.Add(new(2, 2), new AgentSettings { Speed = 2, Yields = false });
            That(
                crowd.GetSettings(agent) is { Speed: 2, Yields: false, Brakes: true, Acceleration: null, Priority: 128 });
            crowd.SetHeading(agent, new(0, 3));
            That(crowd[agent] is { Heading: { Y: 1 }, HasDestination: false, State: AgentState.Idle });
            crowd.SetDestination(agent, new(18, 2));
            Run(crowd, mesh, 1);
            That(crowd[agent].State == AgentState.Moving && crowd.GetRoute(agent)[^1] == new Vector2(18, 2));
            Near(crowd[agent].Velocity.X, 2);
            Near(crowd[agent].Remaining, 18 - crowd[agent].Position.X, 0.1);
            crowd.Stop(agent);
            That(Run(crowd, mesh, 9).Count == 0 && crowd[agent].Position.X < 5);
            crowd.Resume(agent);
            crowd.Warp(agent, new(17, 3));
            That(Run(crowd, mesh, 3).Single() == EventKind.Arrived);
            crowd.Patrol(agent, new Vector2[] { new(16, 2), new(18, 2) });
            That(Run(crowd, mesh, 6).Count(kind => kind == EventKind.PassedPatrolPoint) > 2);
            crowd.Clear(agent);
            That(!crowd[agent].HasDestination);
            crowd.Remove(agent);
            That(crowd.Count == 0 && Throws<WayfareException>(() => crowd.Stop(agent)).Code == ResultCode.Stale);
        }

        public static void TheGameCrossesALink()
        {
            using var mesh = Square();
            using var crowd = new Crowd<Vector2>();
            using var dry = new Filter(new Price(1, float.PositiveInfinity));
            mesh.AddArea(Footprint.Box(new Vector2(10, 10), new Vector2(2, 30)), 1);
            var link = mesh.AddLink(new Link<Vector2> { From = new(8, 5), To = new(12, 5), Tag = 9 });
            var agent = crowd.Add(new(2, 2), new AgentSettings { CrossesLinks = false });
            crowd.SetFilter(agent, dry);
            crowd.SetDestination(agent, new(18, 2));
            That(Run(crowd, mesh, 5).Single() == EventKind.EnteredLink);
            That(crowd.GetCrossing(agent) is { Tag: 9, To: { X: 12 } } crossing && crossing.Link == link);
            crowd.FinishLink(agent);
            That(Run(crowd, mesh, 5).Last() == EventKind.Arrived);
        }

        public static void SnapshotsRunOnAlike()
        {
            using var mesh = Square();
            using var crowd = new Crowd<Vector2>();
            var agents = Enumerable.Range(0, 5).Select(row => crowd.Add(new(2, 2 + 2 * row))).ToArray();
            crowd.SetPosition(crowd.AddObstacle(new(1, 19), 0.5f), new(14, 10));
            crowd.Surround(mesh, agents, new(14, 10), 3);
            Run(crowd, mesh, 1);
            using Crowd<Vector2> clone = crowd.Clone(), loaded = Crowd<Vector2>.Load(crowd.Save());
            foreach (var each in new[] { crowd, clone, loaded }) Run(each, mesh, 10);
            That(crowd.Hash() == clone.Hash() && crowd.Hash() == loaded.Hash());
            foreach (var agent in agents) Near(Vector2.Distance(loaded[agent].Position, new(14, 10)), 3, 0.6);
        }
    }
}
