#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>
    /// Keeps a baker's pieces in step with a scene's components, and runs its jobs in the background.
    /// </summary>
    internal sealed class SceneBaker : IDisposable
    {
        private readonly WayfareSurface _surface;
        private readonly Baker<Vector3> _baker;
        private readonly Progress _progress = new Progress();
        private readonly Queue<(BakeJob Job, Task Task)> _running = new Queue<(BakeJob, Task)>();
        private readonly Dictionary<Component, PieceId> _pieces = new Dictionary<Component, PieceId>();

        public SceneBaker(WayfareSurface surface)
        {
            var bodies = Array.ConvertAll(surface.agentTypes, type =>
                new Body { Radius = type.radius, Height = type.height, Step = type.stepHeight, Slope = type.maxSlope });
            _surface = surface;
            _baker = new Baker<Vector3>(
                bodies, new BakeSettings { DropHeight = surface.dropHeight, JumpDistance = surface.jumpDistance });
        }

        public bool IsBusy => _running.Count > 0;

        public NavMesh<Vector3> Bake()
        {
            Collect(null);
            var navMesh = _baker.Bake();
            foreach (var warning in _baker.GetWarnings()) Debug.LogWarning(warning, _surface);
            return navMesh;
        }

        public void Rebake(NavMesh<Vector3> navMesh, Transform? changed)
        {
            // Nothing is known of what a loaded map was baked from, so any of its tiles may be out of date.
            var unknown = _pieces.Count == 0 ? navMesh.GetTiles() : Array.Empty<TileKey>();
            Collect(changed);
            var job = _baker.CreateJob(_baker.GetChangedTiles().Union(unknown).ToArray());
            _running.Enqueue((job, Task.Run(() => job.Run(_progress))));
        }

        public void Commit(NavMesh<Vector3> navMesh)
        {
            while (IsBusy && _running.Peek().Task.IsCompleted)
            {
                var (job, task) = _running.Dequeue();
                using (job)
                {
                    task.GetAwaiter().GetResult();
                    _baker.Commit(job, navMesh);
                }
            }
        }

        public void Dispose()
        {
            _progress.Cancel();
            foreach (var (job, task) in _running)
            {
                Task.WaitAny(task);
                job.Dispose();
            }
            _progress.Dispose();
            _baker.Dispose();
        }

        private void Collect(Transform? changed)
        {
            var gone = new HashSet<Component>(_pieces.Keys);
            foreach (var source in SceneGeometry.Sources(_surface))
            {
                var isKnown = gone.Remove(source);
                if (isKnown && changed != null && !source.transform.IsChildOf(changed)) continue;
                using var level = SceneGeometry.ToLevel(source);
                if (isKnown) _baker.Replace(_pieces[source], level);
                else _pieces[source] = _baker.Add(level);
            }
            foreach (var key in gone)
            {
                _baker.Remove(_pieces[key]);
                _pieces.Remove(key);
            }
        }
    }
}
