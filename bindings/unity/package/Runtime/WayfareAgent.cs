#nullable enable
using System;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>
    /// A character that walks where it is sent. Its members are named and work as NavMeshAgent's,
    /// and its fields may be changed at any time.
    /// </summary>
    // It is enabled before other scripts wake, so that their Awake and OnEnable can give it orders.
    [AddComponentMenu("Wayfare/Agent"), DisallowMultipleComponent, DefaultExecutionOrder(-98)]
    public sealed class WayfareAgent : WayfareMember
    {
        [Min(0)] public float radius = 0.5f, height = 2;

        [Tooltip("How far the transform is above its feet, in 3D.")]
        public float baseOffset;

        [Min(0)] public float speed = 3.5f, acceleration = 14;

        [Min(0), Tooltip("Degrees a second. Turning never holds it up.")]
        public float angularSpeed = 540;

        [Min(0)] public float stoppingDistance;
        public bool autoBraking = true;

        [Range(0, 99), Tooltip("Agents with a lower number have right of way.")]
        public int avoidancePriority = 50;

        [Tooltip("Whether it avoids others and they avoid it.")]
        public bool avoidance = true;

        [Tooltip("Whether it steps aside for others while it is not walking.")]
        public bool yields = true;

        public bool autoTraverseOffMeshLink = true;

        [Tooltip("A bit for each of the first 32 areas, set if it may walk there.")]
        public int areaMask = ~0;

        public bool updatePosition = true;

        [Tooltip("Turns its Z axis, or in 2D its Y axis, the way that it walks.")]
        public bool updateRotation = true;

        // Unity allows rates of 0, and a crowd does not.
        private const float LeastRate = 1e-6f;

        // One for all agents, so that a speed that changes on every frame makes no garbage.
        private static AgentSettings? s_settings;

        private readonly AreaPrices _prices = new AreaPrices();
        private ((float, float, float, float, float, float), (bool, int, bool, bool, bool))? _written;
        private (int Mask, int Version) _priced;
        private AgentId _id;
        private Vector3 _shownAt;
        private Quaternion _shownFacing;
        private Query? _query;
        private bool _isStopped, _wasCoupled;

        /// <summary>Raised after the step in which it arrived, got stuck, entered a link and so on.</summary>
        public event Action<EventKind>? Happened;

        /// <summary>Its id in its map's crowd, or none while it is on no map.</summary>
        public AgentId Id => Seated is null ? default : _id;

        /// <summary>What it is doing.</summary>
        public AgentState state => Seated is null ? AgentState.OffMap : Now.State;

        /// <summary>Where it was last sent, or else where it is.</summary>
        public Vector3 destination { get => Now.Destination; set => SetDestination(value); }

        /// <summary>Where the crowd has it. Set it if physics or animation moves the character.</summary>
        public Vector3 nextPosition
        {
            get => Seated is { } world ? Shown(Now.Position, world.IsFlat) : transform.position;
            set => Seated?.Crowd.SetPosition(_id, Feet(value));
        }

        /// <summary>How the crowd moves it.</summary>
        public Vector3 velocity => Now.Velocity;

        /// <summary>The velocity for physics or animation to follow. It allows for other agents.</summary>
        public Vector3 desiredVelocity => Now.Velocity;

        /// <summary>
        /// The length of the rest of its path: infinite while that is unknown, and 0 with no destination.
        /// </summary>
        public float remainingDistance => Now is { HasDestination: true } now ? now.Remaining : 0;

        /// <summary>Whether it waits for a path.</summary>
        public bool pathPending => state == AgentState.Planning;

        /// <summary>Whether it has corners yet to pass.</summary>
        public bool hasPath => corners.Length > 0;

        /// <summary>The corners that it has yet to pass. The span lasts until any agent's are read.</summary>
        public Span<Vector3> corners => Seated is { } world ? world.Crowd.GetRoute(_id) : default;

        /// <summary>The corner that it heads for.</summary>
        public Vector3 steeringTarget => corners is { IsEmpty: false } ahead ? ahead[0] : Now.Position;

        /// <summary>Whether it is on its map.</summary>
        public bool isOnNavMesh => state != AgentState.OffMap;

        /// <summary>Whether it is crossing a link.</summary>
        public bool isOnOffMeshLink => state == AgentState.OnLink;

        /// <summary>The link that it is crossing.</summary>
        public Crossing<Vector3> currentOffMeshLinkData => Seated?.Crowd.GetCrossing(_id) ?? default;

        /// <summary>Whether it is halted. It keeps its destination.</summary>
        public bool isStopped
        {
            get => _isStopped;
            set
            {
                if (_isStopped = value) Seated?.Crowd.Stop(_id);
                else Seated?.Crowd.Resume(_id);
            }
        }

        private Agent<Vector3> Now => Seated is { } world ? world.Crowd[_id] : default;

        /// <summary>
        /// Sends it to a point, or as near as it can get. It is cheap on every frame, and false if there is no map.
        /// </summary>
        public bool SetDestination(Vector3 target)
        {
            Seated?.Crowd.SetDestination(_id, target);
            return !_id.IsNone;
        }

        /// <summary>Sends it round some points until it gets another order.</summary>
        public void Patrol(params Vector3[] points) => Seated?.Crowd.Patrol(_id, points);

        /// <summary>Takes away its destination.</summary>
        public void ResetPath() => Seated?.Crowd.Clear(_id);

        /// <summary>Puts its feet somewhere else at once. It is false if there is no map.</summary>
        public bool Warp(Vector3 newPosition)
        {
            if (Seated is not { } world) return false;
            world.Crowd.Warp(_id, newPosition);
            if (updatePosition) Show(newPosition, world.IsFlat);
            return true;
        }

        /// <summary>Shifts it, sliding along a navmesh's walls. It keeps its path.</summary>
        public void Move(Vector3 offset)
        {
            if (Seated is not { } world) return;
            var from = Now.Position;
            var to = OnNavMesh(out var query)?.Slide(from, from + offset, query) ?? from + offset;
            world.Crowd.SetPosition(_id, to);
            if (updatePosition) Show(to, world.IsFlat);
        }

        /// <summary>Puts it at the far end of the link that it is on.</summary>
        public void CompleteOffMeshLink()
        {
            if (isOnOffMeshLink) Seated!.Crowd.FinishLink(_id);
        }

        /// <summary>
        /// Finds the path that it would take, without sending it. It is false if the agent is on no map, or the
        /// target is off a grid.
        /// </summary>
        public bool CalculatePath(Vector3 targetPosition, Path<Vector3> path)
        {
            if (Seated is not { } world) return false;
            try
            {
                world.Map.FindPath(Now.Position, targetPosition, path, OwnQuery(world));
                return true;
            }
            catch (WayfareException error) when (error.Code == ResultCode.OffMap || error.Code == ResultCode.Blocked)
            {
                return false;
            }
        }

        /// <summary>Whether a navmesh's wall is in its straight way to a point.</summary>
        public bool Raycast(Vector3 targetPosition, out Hit<Vector3> hit) =>
            (hit = OnNavMesh(out var query)?.Raycast(Now.Position, targetPosition, query) ?? default).Found;

        /// <summary>Finds the nearest edge of the navmesh.</summary>
        public bool FindClosestEdge(out Hit<Vector3> hit) =>
            (hit = OnNavMesh(out var query)?.NearestWall(Now.Position, float.PositiveInfinity, query) ?? default).Found;

        /// <summary>Prices an area for this agent alone.</summary>
        public void SetAreaCost(int areaIndex, float areaCost) => _prices.Set(areaIndex, areaCost);

        /// <summary>What an area costs this agent.</summary>
        public float GetAreaCost(int areaIndex) =>
            _prices.Get(areaIndex) ?? Seated?.Map.GetCost(checked((byte)areaIndex)) ?? 1;

        internal void Pull(in Agent<Vector3> now, bool isFlat)
        {
            if (updatePosition) Show(now.Position, isFlat);
            if (!updateRotation || angularSpeed == 0 || now.Velocity == Vector3.zero) return;
            transform.rotation = isFlat
                ? Quaternion.LookRotation(Vector3.forward, now.Heading)
                : Quaternion.LookRotation(now.Heading, Vector3.up);
            _shownFacing = transform.rotation;
        }

        /// <summary>A handler that throws must not cost the other agents their events.</summary>
        internal void Raise(EventKind kind)
        {
            try
            {
                Happened?.Invoke(kind);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, this);
            }
        }

        private protected override void Write(World world)
        {
            var isNew = _id.IsNone;
            if (isNew)
            {
                _id = world.Crowd.Add(Feet(_shownAt = transform.position));
                world.Agents.Add(_id, this);
                if (_isStopped) world.Crowd.Stop(_id);
            }
            WriteSettings(world);
            // As in Unity, switching updatePosition back on takes the transform to the agent.
            if (updatePosition && !_wasCoupled) Show(world.Crowd[_id].Position, world.IsFlat);
            if (updatePosition && transform.position != _shownAt)
            {
                world.Crowd.SetPosition(_id, Feet(_shownAt = transform.position));
            }
            _wasCoupled = updatePosition;
            if (isNew || (updateRotation && transform.rotation != _shownFacing))
            {
                var facing = world.IsFlat ? transform.up : transform.forward;
                if (Mathf.Abs(world.IsFlat ? facing.z : facing.y) < 0.99f) world.Crowd.SetHeading(_id, facing);
                _shownFacing = transform.rotation;
            }
        }

        private protected override void Erase(World world)
        {
            if (world.Agents.Remove(_id)) world.Crowd.Remove(_id);
            _query?.Filter?.Dispose();
            (_id, _written, _query) = (default, null, null);
        }

        private void WriteSettings(World world)
        {
            // In two halves, because a tuple of over seven makes garbage on Mono.
            var fields = (
                (radius, height, speed, acceleration, angularSpeed, stoppingDistance),
                (autoBraking, avoidancePriority, avoidance, yields, autoTraverseOffMeshLink));
            if (_written != fields) world.Crowd.SetSettings(_id, Settings(world.IsFlat));
            _written = fields;
            if (_query != null && _priced == (areaMask, _prices.Version)) return;
            _query?.Filter?.Dispose();
            (_query, _priced) = (new Query { Filter = _prices.ToFilter(areaMask) }, (areaMask, _prices.Version));
            world.Crowd.SetFilter(_id, _query.Filter);
        }

        private AgentSettings Settings(bool isFlat)
        {
            var settings = s_settings ??= new AgentSettings();
            (settings.Radius, settings.Height, settings.Speed, settings.Acceleration) =
                (World.Slimmed(radius, isFlat), height, speed, Mathf.Max(acceleration, LeastRate));
            (settings.TurningRate, settings.StoppingDistance, settings.Brakes) =
                (Mathf.Max(angularSpeed * Mathf.Deg2Rad, LeastRate), stoppingDistance, autoBraking);
            settings.Priority = (byte)(178 - Math.Clamp(avoidancePriority, 0, 99));
            (settings.Avoids, settings.Yields, settings.CrossesLinks) = (avoidance, yields, autoTraverseOffMeshLink);
            return settings;
        }

        private Query OwnQuery(World world)
        {
            SeatWaiting();
            // One that is wider than all the sizes walks as the widest.
            var fitting = Host is WayfareSurface surface ? Mathf.Min(radius, surface.WidestRadius()) : radius;
            var walked = World.Slimmed(fitting, world.IsFlat);
            (_query!.Size, _query.Sight) = ((world.Map as NavMesh<Vector3>)?.SizeFor(walked) ?? 0, Host!.Sight);
            return _query;
        }

        private NavMesh<Vector3>? OnNavMesh(out Query? query)
        {
            var world = Seated;
            query = world is null ? null : OwnQuery(world);
            return world?.Map is NavMesh<Vector3> navMesh && navMesh.Locate(Now.Position, query).Found ? navMesh : null;
        }

        private Vector3 Feet(Vector3 shown) => Host!.World.IsFlat ? shown : shown - Vector3.up * baseOffset;

        // In 2D, Z orders sprites and is the game's own.
        private Vector3 Shown(Vector3 feet, bool isFlat) =>
            isFlat ? new Vector3(feet.x, feet.y, transform.position.z) : feet + Vector3.up * baseOffset;

        private void Show(Vector3 feet, bool isFlat)
        {
            // Writing a transform makes work for physics and rendering, even if it does not move.
            var shown = Shown(feet, isFlat);
            if (transform.position != shown) transform.position = shown;
            _shownAt = transform.position;
        }

        private void OnDrawGizmosSelected()
        {
            if (!_id.IsNone) Drawing.Path(Now.Position, corners);
        }
    }
}
