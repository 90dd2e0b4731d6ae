#nullable enable
using System;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace Wayfare.Unity
{
    /// <summary>What a surface is made from.</summary>
    public enum SurfaceSource
    {
        /// <summary>Box, sphere, capsule and mesh colliders that are not triggers, and terrain.</summary>
        Colliders,
        /// <summary>Rendered meshes, and terrain.</summary>
        Meshes,
        /// <summary>Tilemaps in the XY plane, with free movement.</summary>
        Tilemap,
        /// <summary>Tilemaps in the XY plane, as a grid of cells.</summary>
        TilemapCells,
    }

    /// <summary>A size of agent to bake for.</summary>
    [Serializable]
    public struct AgentType
    {
        /// <summary>As in <see cref="Body"/>.</summary>
        public float radius, height, stepHeight, maxSlope;
    }

    /// <summary>Ground to walk on, baked from the scene or loaded from an asset.</summary>
    [AddComponentMenu("Wayfare/Surface"), DefaultExecutionOrder(-100)]
    public sealed class WayfareSurface : WayfareMap
    {
        [Tooltip("A map that was baked earlier. If empty, the surface bakes when the game starts.")]
        public TextAsset? baked;

        public SurfaceSource source;

        [Tooltip("Each agent walks as the narrowest of these that is at least as wide as itself.")]
        public AgentType[] agentTypes =
            { new AgentType { radius = 0.5f, height = 2, stepHeight = 0.4f, maxSlope = 45 } };

        [Header("3D")]
        public LayerMask layers = ~0;

        [Tooltip("Bake only this object and its children, not the whole scene.")]
        public bool childrenOnly;

        [Tooltip("Above 0, links lead off ledges to ground up to this far below.")]
        public float dropHeight;

        [Tooltip("Above 0, links lead across gaps up to this wide.")]
        public float jumpDistance;

        [Header("Tilemaps"), Tooltip("Only its tiles are walked on. If empty, all within the walls' bounds is.")]
        public Tilemap? ground;

        [Tooltip("Its tiles are in the way.")]
        public Tilemap? walls;

        private SceneBaker? _baker;

        /// <summary>The map as a navmesh, for raycasts, nearest points and the like.</summary>
        public NavMesh<Vector3> NavMesh =>
            Map as NavMesh<Vector3> ?? throw new InvalidOperationException($"{name} is not a navmesh.");

        /// <summary>Whether a <see cref="Rebake"/> has yet to be seen.</summary>
        public bool IsRebaking => _baker?.IsBusy ?? false;

        private bool IsFlat => source == SurfaceSource.Tilemap || source == SurfaceSource.TilemapCells;

        /// <summary>Follows changes to the scene. In 3D only the changed tiles are baked, on other threads.</summary>
        /// <param name="changed">
        /// Spares reading every mesh again: only shapes under this are read, and those that have come or gone.
        /// </param>
        public void Rebake(Transform? changed = null)
        {
            if (IsFlat) World.Replace(Prepared(Bake()));
            else
            {
                var navMesh = NavMesh;
                (_baker ??= new SceneBaker(this)).Rebake(navMesh, changed);
            }
        }

        /// <summary>Bakes the scene into the bytes of an asset, and leaves the running map alone.</summary>
        public byte[] BakeToBytes()
        {
            using var baker = IsFlat ? null : new SceneBaker(this);
            using var map = baker is null ? Bake() : baker.Bake();
            return Prepared(map).Save();
        }

        internal float WidestRadius()
        {
            var widest = 0f;
            foreach (var type in agentTypes) widest = Mathf.Max(widest, type.radius);
            return widest;
        }

        internal override Map<Vector3> CreateMap()
        {
            Release();
            return baked != null ? Map<Vector3>.Load(baked.bytes) : Bake();
        }

        internal override void BeforeStep() => _baker?.Commit(NavMesh);

        internal override void Release()
        {
            _baker?.Dispose();
            _baker = null;
        }

        private Map<Vector3> Bake() => source switch
        {
            SurfaceSource.Tilemap => new TileLevel(ground, walls)
                .ToNavMesh(Array.ConvertAll(agentTypes, type => World.Slimmed(type.radius, isFlat: true))),
            SurfaceSource.TilemapCells => new TileLevel(ground, walls).ToGrid(),
            _ => (_baker = new SceneBaker(this)).Bake(),
        };
    }
}
