#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>A map, its crowd, and the components that are kept in step with them.</summary>
    internal sealed class World : IDisposable
    {
        public World(Map<Vector3> map) => (Map, Crowd) = (map, new Crowd<Vector3>(map.Dimensions));

        public Map<Vector3> Map { get; private set; }
        public Crowd<Vector3> Crowd { get; private set; }
        public LinkedList<WayfareMember> Members { get; } = new LinkedList<WayfareMember>();
        public Dictionary<AgentId, WayfareAgent> Agents { get; } = new Dictionary<AgentId, WayfareAgent>();

        /// <summary>Whether it lies in the XY plane.</summary>
        public bool IsFlat => Map.Dimensions == 2;

        /// <summary>
        /// The radius that a body walks with. In 2D it is a little less, so that the default agent, which is exactly
        /// one tile wide, passes between walls that are one tile apart.
        /// </summary>
        public static float Slimmed(float radius, bool isFlat) => isFlat ? 0.98f * radius : radius;

        public void Replace(Map<Vector3> map)
        {
            // The crowd holds no map, so agents keep their orders, unless the dimensions change.
            var keepsCrowd = map.Dimensions == Map.Dimensions;
            foreach (var member in Members.ToArray())
            {
                if (!(keepsCrowd && member is WayfareAgent)) member.Unseat();
            }
            Map.Dispose();
            Map = map;
            if (keepsCrowd) return;
            Crowd.Dispose();
            Crowd = new Crowd<Vector3>(map.Dimensions);
        }

        public void Step(float seconds, Sight? walls)
        {
            for (var place = Members.First; place != null;)
            {
                // A member with bad settings takes itself off the list.
                var member = place.Value;
                place = place.Next;
                member.Push();
            }
            Crowd.Step(Map, seconds, walls);
            foreach (ref readonly var state in Crowd.GetAgents())
            {
                if (Agents.TryGetValue(state.Id, out var agent)) agent.Pull(state, IsFlat);
            }
            foreach (var happened in Crowd.GetEvents())
            {
                if (Agents.TryGetValue(happened.Agent, out var agent)) agent.Raise(happened.Kind);
            }
        }

        public void Dispose()
        {
            foreach (var member in Members.ToArray()) member.Unseat();
            Crowd.Dispose();
            Map.Dispose();
        }
    }
}
