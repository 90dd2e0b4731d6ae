using System;
using System.Numerics;
using Wayfare;

using var level = new Level();
level.AddBox(new Vector3(40, 1, 40), Matrix4x4.CreateTranslation(0, -0.5f, 0));
using var navMesh = level.Bake<Vector3>(new Body { Radius = 0.4f });
navMesh.AddObstacle(Footprint.Box(new Vector3(0, 1, 0), new Vector3(2, 2, 20)));

var (start, goal) = (new Vector3(-15, 0, 0), new Vector3(15, 0, 0));
using var path = navMesh.FindPath(start, goal);
Console.WriteLine($"{path.Status}: {path.Length:F1} m by {path.Points.Length} points");

using var crowd = new Crowd<Vector3>();
var guard = crowd.Add(start, new AgentSettings { Radius = 0.4f, Speed = 5 });
crowd.SetDestination(guard, goal);
for (var frame = 0; frame < 600; frame++)
{
    crowd.Step(navMesh, 1 / 60f);
    foreach (var happened in crowd.GetEvents())
    {
        Console.WriteLine($"{happened.Kind} at {crowd[happened.Agent].Position}");
    }
}
