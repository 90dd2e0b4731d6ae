#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>
    /// A scene's shapes as Wayfare's. Unity's axes are left-handed and its fronts clockwise. The two
    /// cancel: a normal is Cross(b - a, c - a) there as here, so no axis or winding is flipped.
    /// </summary>
    internal static class SceneGeometry
    {
        public static IEnumerable<Component> Sources(WayfareSurface surface)
        {
            IEnumerable<T> All<T>() where T : Component => surface.childrenOnly
                ? surface.GetComponentsInChildren<T>()
#if UNITY_6000_4_OR_NEWER
                : UnityEngine.Object.FindObjectsByType<T>();
#else
                : UnityEngine.Object.FindObjectsByType<T>(FindObjectsSortMode.InstanceID);
#endif

            var shapes = surface.source == SurfaceSource.Colliders
                ? All<Collider>().Where(collider => collider.enabled && !collider.isTrigger).Cast<Component>()
                : All<MeshRenderer>().Where(renderer => renderer.enabled);
            return shapes.Concat(All<Terrain>().Where(terrain => terrain.enabled)).Where(source =>
                (surface.layers.value & (1 << source.gameObject.layer)) != 0
                && source.GetComponentInParent<WayfareAgent>() == null
                && source.GetComponentInParent<WayfareObstacle>() == null
                && !(Modifier(source)?.ignore ?? false));
        }

        public static Level ToLevel(Component source)
        {
            var level = new Level();
            var modifier = Modifier(source);
            var surface = modifier is { walkable: false } ? Constants.NotWalkable : modifier?.area ?? 0;
            try
            {
                Add(level, source, surface);
                return level;
            }
            catch (Exception cause) when (cause is WayfareException || cause is NotSupportedException)
            {
                level.Dispose();
                throw new InvalidOperationException($"{source.name} cannot be baked: {cause.Message}", cause);
            }
        }

        private static WayfareModifier? Modifier(Component source) =>
            source.GetComponentInParent<WayfareModifier>() is var modifier && modifier != null ? modifier : null;

        private static void Add(Level level, Component source, int surface)
        {
            var transform = source.transform;
            switch (source)
            {
                case BoxCollider box:
                    var placed = transform.localToWorldMatrix * Matrix4x4.Translate(box.center);
                    level.AddBox(Abs(box.size), Convert(placed), surface);
                    break;
                case SphereCollider ball:
                    var scale = Abs(transform.lossyScale);
                    var radius = ball.radius * Mathf.Max(scale.x, Mathf.Max(scale.y, scale.z));
                    var middle = Matrix4x4.Translate(transform.TransformPoint(ball.center));
                    level.AddCapsule(radius, 2 * radius, Convert(middle), surface);
                    break;
                case CapsuleCollider capsule:
                    AddCapsule(level, capsule, surface);
                    break;
                case MeshCollider collider:
                    AddMesh(level, collider.sharedMesh, collider.convex, transform, surface);
                    break;
                case MeshRenderer { isPartOfStaticBatch: true }:
                    throw new NotSupportedException(
                        "it is part of a static batch; bake from colliders, or to an asset");
                case MeshRenderer renderer when renderer.TryGetComponent(out MeshFilter filter):
                    AddMesh(level, filter.sharedMesh, false, transform, surface);
                    break;
                case Terrain terrain when terrain.terrainData != null:
                    AddTerrain(level, terrain.terrainData, transform.position, surface);
                    break;
            }
        }

        // Physics keeps a capsule round, whatever its scale.
        private static void AddCapsule(Level level, CapsuleCollider capsule, int surface)
        {
            var (transform, axis) = (capsule.transform, capsule.direction);
            var scale = Abs(transform.lossyScale);
            var radius = capsule.radius * Mathf.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
            var laid = Quaternion.Euler(axis == 2 ? 90 : 0, 0, axis == 0 ? 90 : 0);
            var matrix = Matrix4x4.TRS(
                transform.TransformPoint(capsule.center), transform.rotation * laid, Vector3.one);
            level.AddCapsule(radius, capsule.height * scale[axis], Convert(matrix), surface);
        }

        private static void AddMesh(Level level, Mesh mesh, bool isConvex, Transform transform, int surface)
        {
            if (mesh == null) return;
            if (Application.isPlaying && !mesh.isReadable)
            {
                throw new NotSupportedException(
                    $"its mesh {mesh.name} needs Read/Write switched on, or else bake to an asset");
            }
            var (vertices, matrix) = (mesh.vertices, Convert(transform.localToWorldMatrix));
            if (isConvex && TryAddHull(level, vertices, matrix, surface)) return;
            level.AddMesh<Vector3>(vertices, mesh.triangles, matrix, surface);
        }

        // Unity lets a plane, or a mesh of any size, be convex. Those have no hull here.
        private static bool TryAddHull(Level level, Vector3[] points, System.Numerics.Matrix4x4 matrix, int surface)
        {
            try
            {
                level.AddHull<Vector3>(points, matrix, surface);
                return true;
            }
            catch (WayfareException)
            {
                return false;
            }
        }

        // Terrain is moved by its transform, but never turned or scaled. Its arrays are indexed [z, x].
        private static void AddTerrain(Level level, TerrainData data, Vector3 position, int surface)
        {
            var (side, cells) = (data.heightmapResolution, data.holesResolution);
            var (heights, isSolid) = (data.GetHeights(0, 0, side, side), data.GetHoles(0, 0, cells, cells));
            var matrix = Convert(Matrix4x4.TRS(position, Quaternion.identity, data.heightmapScale));
            if (MemoryMarshal.CreateReadOnlySpan(ref isSolid[0, 0], isSolid.Length).IndexOf(false) < 0)
            {
                level.AddHeightfield(
                    MemoryMarshal.CreateReadOnlySpan(ref heights[0, 0], heights.Length), side, 1, matrix, surface);
                return;
            }
            var (vertices, indices) = (new Vector3[side * side], new List<int>());
            for (var at = 0; at < vertices.Length; at++)
            {
                var (x, z) = (at % side, at / side);
                vertices[at] = new Vector3(x, heights[z, x], z);
                if (x < cells && z < cells && isSolid[z, x])
                {
                    indices.AddRange(new[] { at, at + side, at + side + 1, at, at + side + 1, at + 1 });
                }
            }
            level.AddMesh<Vector3>(vertices, indices.ToArray(), matrix, surface);
        }

        public static Vector3 Abs(Vector3 vector) =>
            new Vector3(Mathf.Abs(vector.x), Mathf.Abs(vector.y), Mathf.Abs(vector.z));

        // Unity's columns are .NET's rows.
        private static System.Numerics.Matrix4x4 Convert(Matrix4x4 m) => new System.Numerics.Matrix4x4(
            m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], m[9], m[10], m[11], m[12], m[13], m[14], m[15]);
    }
}
