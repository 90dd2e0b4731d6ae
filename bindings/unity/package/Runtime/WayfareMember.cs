#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>Something that is on a map while it is enabled, whichever of the two comes first.</summary>
    public abstract class WayfareMember : MonoBehaviour
    {
        private static readonly LinkedList<WayfareMember> s_waiting = new LinkedList<WayfareMember>();

        [Tooltip("The map that it is on. If empty, the scene's first surface, or else its first waypoints.")]
        public WayfareMap? map;

        private World? _world;
        private WayfareMap? _chosen;
        private LinkedListNode<WayfareMember>? _place;

        /// <summary>The map that it is on, or null while there is none.</summary>
        internal WayfareMap? Host { get; private set; }

        /// <summary>Its place among the waiting or in a world, which it leaves without a search.</summary>
        private LinkedListNode<WayfareMember> Place => _place ??= new LinkedListNode<WayfareMember>(this);

        /// <summary>Its world, with its fields' present values in it, or null while there is none.</summary>
        private protected World? Seated
        {
            get
            {
                if (Place.List == s_waiting) Seat();
                Push();
                return _world;
            }
        }

        /// <summary>Puts those that have been enabled on their maps, so that the next query sees them.</summary>
        internal static void SeatWaiting()
        {
            for (var place = s_waiting.First; place != null;)
            {
                var member = place.Value;
                place = place.Next;
                if (member.Seat()) member.Push();
            }
        }

        /// <summary>
        /// Passes on what has changed. Bad settings switch this component off, and leave the others running.
        /// </summary>
        internal void Push()
        {
            try
            {
                if (_world != null && map != _chosen)
                {
                    Unseat();
                    Seat();
                }
                if (_world != null) Write(_world);
            }
            catch (Exception exception) when (exception is WayfareException || exception is InvalidOperationException)
            {
                Debug.LogException(exception, this);
                enabled = false;
            }
        }

        internal void Unseat()
        {
            Leave();
            OnEnable();
        }

        /// <summary>Adds it to a world, or updates it there.</summary>
        private protected abstract void Write(World world);

        /// <summary>Takes out whatever <see cref="Write"/> has added.</summary>
        private protected abstract void Erase(World world);

        /// <summary>Called by Unity.</summary>
        protected void OnEnable() => s_waiting.AddLast(Place);

        /// <summary>Called by Unity.</summary>
        protected void OnDisable() => Leave();

        private bool Seat()
        {
            var host = map != null ? map : WayfareMap.Enabled.Count > 0 ? WayfareMap.Enabled[0] : null;
            if (host is null || !WayfareMap.Enabled.Contains(host) || !host.IsReady()) return false;
            Leave();
            (Host, _world, _chosen) = (host, host.World, map);
            _world.Members.AddLast(Place);
            return true;
        }

        private void Leave()
        {
            Place.List?.Remove(Place);
            var world = _world;
            (Host, _world) = (null, null);
            if (world != null) Erase(world);
        }
    }
}
