#nullable enable
using System;

namespace Wayfare
{
    /// <summary>
    /// Keeps a navmesh in step with a level whose pieces come, change and go, by rebaking only the tiles that they
    /// touch.
    /// </summary>
    public sealed class Baker<TPoint> : NativeObject where TPoint : unmanaged
    {
        /// <summary>A baker with an empty level. The bodies become the navmesh's sizes of agent, in order.</summary>
        public Baker(Body[] bodies, BakeSettings? settings = null)
            : base(Native.BakerCreate(Array.ConvertAll(bodies, body => body.Raw), settings)) { }

        /// <summary>Adds a copy of a level as one piece: the terrain, say, or one wall.</summary>
        public PieceId Add(Level level) => Native.BakerAdd(this, level);

        /// <summary>Changes a piece. Triangles that keep their place and their order do not count as changed.</summary>
        public void Replace(PieceId piece, Level level) => Native.BakerReplace(this, piece, level);

        /// <summary>Removes a piece.</summary>
        public void Remove(PieceId piece) => Native.BakerRemove(this, piece);

        /// <summary>Bakes the whole level into a new navmesh. That may be empty; the warnings then say why.</summary>
        public NavMesh<TPoint> Bake(Progress? progress = null) => NavMesh<TPoint>.Of(Native.BakerBake(this, progress));

        /// <summary>Why the last whole bake is empty or looks wrong, each with its likely cure.</summary>
        public string[] GetWarnings() =>
            Native.Text(Native.BakerWarnings(this)).Split('\n', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>
        /// Forgets which tiles have changed, for a navmesh that was baked earlier from the same pieces.
        /// </summary>
        public void AssumeBaked() => Native.BakerAssumeBaked(this);

        /// <summary>Rebakes the changed tiles, and puts them into a navmesh at once.</summary>
        public void Update(NavMesh<TPoint> navMesh) => Native.BakerUpdate(this, navMesh);

        /// <summary>The tile at a position.</summary>
        public TileKey TileAt(TPoint position) => Native.BakerTileAt(this, position);

        /// <summary>The tiles that have changed since they were last baked or given to a job.</summary>
        public TileKey[] GetChangedTiles() => Native.BakerChangedTiles(this);

        /// <summary>
        /// The work of baking some tiles, or else all that have changed, from the level as it is now.
        /// </summary>
        public BakeJob CreateJob(TileKey[]? tiles = null) =>
            new BakeJob(Native.BakerJob(this, tiles ?? GetChangedTiles()));

        /// <summary>Puts the tiles of a job that has run into a navmesh. Jobs may be committed in any order.</summary>
        public void Commit(BakeJob job, NavMesh<TPoint> navMesh) => Native.BakerCommit(this, job, navMesh);
    }

    /// <summary>The work of rebaking some tiles.</summary>
    public sealed class BakeJob : NativeObject
    {
        internal BakeJob(IntPtr created) : base(created) { }

        /// <summary>Does the work, on any thread, while the baker and the navmesh stay in use.</summary>
        public void Run(Progress? progress = null) => Native.BakeJobRun(this, progress);
    }
}
