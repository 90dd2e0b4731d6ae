#nullable enable
using System;

namespace Wayfare
{
    /// <summary>
    /// Agents that share a map and avoid each other. Use it on one thread at a time. Each span that
    /// it returns lasts until that method is called again.
    /// </summary>
    public sealed class Crowd<TPoint> : NativeObject where TPoint : unmanaged
    {
        private TPoint[] _positions = Array.Empty<TPoint>(), _route = Array.Empty<TPoint>();
        private Agent<TPoint>[] _agents = Array.Empty<Agent<TPoint>>();

        // The first event may come at any time in a game, and should make no garbage then.
        private AgentEvent[] _events = new AgentEvent[64];

        /// <summary>A crowd with nobody in it, in as many dimensions as its points have.</summary>
        public Crowd() : this(Points.Width<TPoint>()) { }

        /// <summary>A crowd with nobody in it, for maps in 2 or 3 dimensions.</summary>
        public Crowd(int dimensions) : this(Native.CrowdCreate(Points.Fitting<TPoint>(dimensions))) { }

        private Crowd(IntPtr created) : base(created) =>
            Dimensions = Points.Fitting<TPoint>((int)Native.CrowdInfo(this).Dimensions);

        /// <summary>2 or 3.</summary>
        public int Dimensions { get; }

        /// <summary>The number of agents and moving obstacles.</summary>
        public int Count => (int)Native.CrowdInfo(this).AgentCount;

        /// <summary>One agent as it is now.</summary>
        public Agent<TPoint> this[AgentId agent] => Native.AgentGet<TPoint>(this, agent);

        /// <summary>Loads a saved crowd.</summary>
        public static Crowd<TPoint> Load(ReadOnlySpan<byte> bytes) => new Crowd<TPoint>(Native.CrowdLoad(bytes));

        /// <summary>The bytes of an exact snapshot.</summary>
        public byte[] Save() => Native.CrowdSave(this);

        /// <summary>An exact snapshot, for rollback. Ids hold for both.</summary>
        public Crowd<TPoint> Clone() => new Crowd<TPoint>(Native.CrowdClone(this));

        /// <summary>A hash of every agent's position, velocity and state, by which machines can compare runs.</summary>
        public ulong Hash() => Native.CrowdHash(this);

        /// <summary>Changes what holds for the whole crowd.</summary>
        public void Configure(CrowdSettings settings) => Native.CrowdSetSettings(this, settings);

        /// <summary>
        /// Moves everyone on. The map may have been edited since the last step. A sight gives a graph its walls.
        /// </summary>
        public void Step(Map<TPoint> map, float seconds, Sight? sight = null) =>
            Native.CrowdStep(this, map, sight, seconds);

        /// <summary>All agents, in the order of adding. A new one takes a removed one's place.</summary>
        public Span<Agent<TPoint>> GetAgents() => Native.CrowdAgents(this, ref _agents);

        /// <summary>Where they all are, in the same order.</summary>
        public Span<TPoint> GetPositions() => Native.CrowdPositions(this, Dimensions, ref _positions);

        /// <summary>What happened during the last step, in order.</summary>
        public Span<AgentEvent> GetEvents() => Native.CrowdEvents(this, ref _events);

        /// <summary>Adds an idle agent. The next step puts it on the map.</summary>
        public AgentId Add(TPoint position, AgentSettings? settings = null) =>
            Native.CrowdAddAgent(this, position, settings);

        /// <summary>
        /// Adds a body that agents avoid but that carves no map, such as the player. Move it with
        /// <see cref="SetPosition"/>.
        /// </summary>
        public AgentId AddObstacle(TPoint position, float radius, float height = 2) =>
            Native.CrowdAddObstacle(this, position, radius, height);

        /// <summary>Takes an agent or a moving obstacle out.</summary>
        public void Remove(AgentId agent) => Native.AgentRemove(this, agent);

        /// <summary>A copy of an agent's settings.</summary>
        public AgentSettings GetSettings(AgentId agent) => Native.AgentSettings(this, agent);

        /// <summary>Changes an agent's body and habits.</summary>
        public void SetSettings(AgentId agent, AgentSettings settings) =>
            Native.AgentSetSettings(this, agent, settings);

        /// <summary>Gives an agent its own prices, or the map's for null. Forbidden terrain is a wall to it.</summary>
        public void SetFilter(AgentId agent, Filter? filter) => Native.AgentSetFilter(this, agent, filter);

        /// <summary>Sends an agent to a point, or as near as it can get. It is cheap to call on every frame.</summary>
        public void SetDestination(AgentId agent, TPoint destination) =>
            Native.AgentSetDestination(this, agent, destination);

        /// <summary>Sends an agent round a list of points, until it gets another order.</summary>
        public void Patrol(AgentId agent, ReadOnlySpan<TPoint> points) =>
            Native.AgentPatrol(this, agent, Points.Flat(points, Dimensions));

        /// <summary>Sends each of some agents to a slot of its own, on a ring round a target.</summary>
        public void Surround(
            Map<TPoint> map, ReadOnlySpan<AgentId> agents, TPoint target, float distance, Sight? sight = null) =>
            Native.CrowdSurround(this, map, sight, agents, target, distance);

        /// <summary>Halts an agent until it is resumed. It keeps its destination.</summary>
        public void Stop(AgentId agent) => Native.AgentStop(this, agent);

        /// <summary>Lets a stopped agent go on.</summary>
        public void Resume(AgentId agent) => Native.AgentResume(this, agent);

        /// <summary>Takes away an agent's destination or patrol, so that it comes to rest.</summary>
        public void Clear(AgentId agent) => Native.AgentClear(this, agent);

        /// <summary>Puts an agent somewhere else at once, at rest. It keeps its destination.</summary>
        public void Warp(AgentId agent, TPoint position) => Native.AgentWarp(this, agent, position);

        /// <summary>
        /// Tells where the game's physics or animation has really taken an agent, which keeps its route.
        /// </summary>
        public void SetPosition(AgentId agent, TPoint position) => Native.AgentSetPosition(this, agent, position);

        /// <summary><see cref="SetPosition"/> for many.</summary>
        public void SetPositions(ReadOnlySpan<AgentId> agents, ReadOnlySpan<TPoint> positions) =>
            Native.CrowdSetPositions(this, agents, Points.Flat(positions, Dimensions));

        /// <summary>Turns an agent at once to face in a direction.</summary>
        public void SetHeading(AgentId agent, TPoint direction) => Native.AgentSetHeading(this, agent, direction);

        /// <summary>The corners that an agent has yet to pass, with the end.</summary>
        public Span<TPoint> GetRoute(AgentId agent) => Native.AgentRoute(this, agent, Dimensions, ref _route);

        /// <summary>The link that an agent is on.</summary>
        public Crossing<TPoint> GetCrossing(AgentId agent) => Native.AgentCrossing<TPoint>(this, agent);

        /// <summary>Puts an agent that is on a link at its far end, from where it walks on.</summary>
        public void FinishLink(AgentId agent) => Native.AgentFinishLink(this, agent);
    }
}
