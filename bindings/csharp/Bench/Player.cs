// The C# player of bench/crates/bindings: what its src/player.rs does, through the library.
using System;
using System.Diagnostics;
using System.IO;
using System.Numerics;
using System.Runtime.InteropServices;
using Wayfare;

const int Steps = 10;

Workers.SetCount(1);
using var map = Map<Vector2>.Load(File.ReadAllBytes(args[1]));
using var path = new Path<Vector2>();
using var crowd = new Crowd<Vector2>();
var ends = MemoryMarshal.Cast<byte, Vector2>(File.ReadAllBytes(args[2])).ToArray();

if (args[0] == "cells")
{
    var grid = (Grid<Vector2>)map;
    Serve(ends.Length / 2, index =>
    {
        var (from, to) = (ends[2 * index], ends[2 * index + 1]);
        var cells = grid.FindPath(new Cell((int)from.X, (int)from.Y), new Cell((int)to.X, (int)to.Y), path).Cells;
        return path.Cost + cells[cells.Length / 2].X;
    });
}
else if (args[0] == "points")
{
    Serve(ends.Length / 2, index =>
    {
        var points = map.FindPath(ends[2 * index], ends[2 * index + 1], path).Points;
        return path.Cost + points[points.Length / 2].X;
    });
}
else
{
    for (var at = 0; at < ends.Length; at += 2) crowd.SetDestination(crowd.Add(ends[at]), ends[at + 1]);
    Serve(Steps, _ =>
    {
        crowd.Step(map, 1 / 64f);
        var positions = crowd.GetPositions();
        return positions[positions.Length / 2].X;
    });
}

static void Serve(int count, Func<int, double> work)
{
    while (Console.ReadLine() != null)
    {
        var (start, sum) = (Stopwatch.GetTimestamp(), 0.0);
        for (var index = 0; index < count; index++) sum += work(index);
        var seconds = (Stopwatch.GetTimestamp() - start) / (double)Stopwatch.Frequency;
        Console.WriteLine(FormattableString.Invariant($"{seconds / count:E} {BitConverter.DoubleToInt64Bits(sum)}"));
    }
}
