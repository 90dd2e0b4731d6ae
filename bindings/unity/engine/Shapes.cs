using System;

namespace UnityEngine
{
    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
    }

    public sealed class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; } = Vector3.one;
    }

    public sealed class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
    }

    public sealed class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;
        public int direction { get; set; } = 1;
    }

    public sealed class MeshCollider : Collider
    {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
    }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
        public bool isReadable { get; set; } = true;
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public sealed class MeshRenderer : Component
    {
        public bool enabled { get; set; } = true;
        public bool isPartOfStaticBatch { get; set; }
    }

    public sealed class Terrain : Behaviour
    {
        public TerrainData terrainData { get; set; }
    }

    public sealed class TerrainData : Object
    {
        private float[,] _heights;
        private bool[,] _holes;
        public int heightmapResolution => _heights.GetLength(0);
        public int holesResolution => heightmapResolution - 1;
        public Vector3 size { get; set; }
        public Vector3 heightmapScale => new Vector3(size.x / holesResolution, size.y, size.z / holesResolution);
        public float[,] GetHeights(int xBase, int yBase, int width, int height) => _heights;
        public bool[,] GetHoles(int xBase, int yBase, int width, int height) => _holes;
        public void SetHeights(int xBase, int yBase, float[,] heights) => _heights = heights;
        public void SetHoles(int xBase, int yBase, bool[,] holes) => _holes = holes;
    }

    // Only so that names which Wayfare shares with Unity would show as ambiguous.
    public sealed class Grid : Behaviour { }
}

namespace UnityEngine.Tilemaps
{
    public sealed class Tilemap : Behaviour
    {
        public BoundsInt cellBounds { get; set; }
        public Func<Vector3Int, bool> Tiles { get; set; }
        public Func<Vector3Int, Vector3> Layout { get; set; }
        public bool HasTile(Vector3Int position) => Tiles(position);
        public Vector3 GetCellCenterWorld(Vector3Int position) => Layout(position);
    }
}
