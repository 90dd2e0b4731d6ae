#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>Something that is on a map while it is enabled, whichever of the two comes first.</summary>
    public abstract class WayfareMember : MonoBehaviour
    {
        private static readonly List<WayfareMember> s_waiting = new List<WayfareMember>();

        [Tooltip("The map that it is on. If empty, the scene's first surface, or else its first waypoints.")]
        public WayfareMap? map;

        private World? _world;
        private WayfareMap? _chosen;
        private bool _isWaiting;

        /// <summary>The map that it is on, or null while there is none.</summary>
        internal WayfareMap? Host { get; private set; }

        /// <summary>Its world, with its fields' present values in it, or null while there is none.</summary>
        private protected World? Seated
        {
            get
            {
                if (_isWaiting) Seat();
                Push();
                return _world;
            }
        }

        /// <summary>Puts those that have been enabled on their maps, so that the next query sees them.</summary>
        internal static void SeatWaiting()
        {
            for (var i = 0; i < s_waiting.Count;)
            {
                var member = s_waiting[i];
                if (member.Seat()) member.Push();
                else i++;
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
        protected void OnEnable()
        {
            s_waiting.Add(this);
            _isWaiting = true;
        }

        /// <summary>Called by Unity.</summary>
        protected void OnDisable() => Leave();

        private bool Seat()
        {
            var host = map != null ? map : WayfareMap.Enabled.Count > 0 ? WayfareMap.Enabled[0] : null;
            if (host is null || !WayfareMap.Enabled.Contains(host) || !host.IsReady()) return false;
            Leave();
            (Host, _world, _chosen) = (host, host.World, map);
            _world.Add(this);
            return true;
        }

        private void Leave()
        {
            if (_isWaiting) s_waiting.Remove(this);
            var world = _world;
            (Host, _world, _isWaiting) = (null, null, false);
            if (world is null) return;
            world.Remove(this);
            Erase(world);
        }
    }
}
