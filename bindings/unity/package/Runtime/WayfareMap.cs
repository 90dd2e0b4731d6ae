#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>A map in the scene, and the crowd that walks on it. It steps before other scripts' Update.</summary>
    public abstract class WayfareMap : MonoBehaviour
    {
        [Tooltip("What each area costs to cross, by its number. The rest, and those left at 0, cost 1.")]
        public float[] areaCosts = Array.Empty<float>();

        [Tooltip("Build an index with the map, for faster paths where little changes.")]
        public bool precompute;

        private Line<Vector3>[] _lines = Array.Empty<Line<Vector3>>();
        private float _linesAt = float.NegativeInfinity;
        private World? _world;
        private bool _hasFailed;

        /// <summary>
        /// The map itself, for queries and edits. It is built when first needed, and this component disposes of it.
        /// </summary>
        public Map<Vector3> Map
        {
            get
            {
                var world = World;
                WayfareMember.SeatWaiting();
                return world.Map;
            }
        }

        /// <summary>The crowd, for orders that the agent component does not have.</summary>
        public Crowd<Vector3> Crowd => World.Crowd;

        /// <summary>Surfaces come first.</summary>
        internal static List<WayfareMap> Enabled { get; } = new List<WayfareMap>();

        internal World World => _world ??= new World(Prepared(CreateMap()));

        /// <summary>The walls among which a graph lies.</summary>
        internal virtual Sight? Sight => null;

        /// <summary>Builds the map afresh. Agents, obstacles, areas and links carry over.</summary>
        public void Build()
        {
            var map = Prepared(CreateMap());
            if (_world is null) _world = new World(map);
            else _world.Replace(map);
            _hasFailed = false;
        }

        /// <summary>Shows the map's gizmos outside play mode.</summary>
        [ContextMenu("Preview")]
        public void Preview()
        {
            if (Application.isPlaying) return;
            using var map = CreateMap();
            _lines = map.GetLines();
            Release();
        }

        internal abstract Map<Vector3> CreateMap();

        internal virtual void BeforeStep() { }

        internal virtual void Release() { }

        /// <summary>
        /// Whether it has a map. One that cannot be built is reported once, and not tried on every frame.
        /// </summary>
        internal bool IsReady()
        {
            if (_world is null && !_hasFailed)
            {
                _hasFailed = true;
                Build();
            }
            return _world != null;
        }

        private protected Map<Vector3> Prepared(Map<Vector3> map)
        {
            for (var area = 0; area < areaCosts.Length; area++)
            {
                // The Inspector fills a new array with zeros.
                if (areaCosts[area] != 0) map.SetCost(checked((byte)area), areaCosts[area]);
            }
            if (precompute && !map.Index.IsFresh) map.Precompute();
            return map;
        }

        /// <summary>Called by Unity.</summary>
        protected void OnEnable()
        {
            var surfaces = Enabled.FindLastIndex(map => map is WayfareSurface) + 1;
            Enabled.Insert(this is WayfareSurface ? surfaces : Enabled.Count, this);
        }

        /// <summary>Called by Unity.</summary>
        protected void OnDisable()
        {
            Enabled.Remove(this);
            Release();
            _world?.Dispose();
            (_world, _hasFailed) = (null, false);
        }

        /// <summary>Called by Unity.</summary>
        protected void Update()
        {
            if (!IsReady()) return;
            WayfareMember.SeatWaiting();
            BeforeStep();
            World.Step(Time.deltaTime, Sight);
        }

        /// <summary>Called by Unity.</summary>
        protected void OnDrawGizmosSelected()
        {
            if (_world != null && Mathf.Abs(Time.realtimeSinceStartup - _linesAt) > 0.25f)
            {
                (_lines, _linesAt) = (_world.Map.GetLines(), Time.realtimeSinceStartup);
            }
            Drawing.Lines(_lines);
        }
    }
}
