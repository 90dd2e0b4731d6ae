#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wayfare.Unity
{
    /// <summary>An agent's area mask and its own area costs, as a filter.</summary>
    internal sealed class AreaPrices
    {
        private readonly Dictionary<int, float> _costs = new Dictionary<int, float>();

        /// <summary>Counts changes to the costs.</summary>
        public int Version { get; private set; }

        public void Set(int area, float cost)
        {
            if (area < 0 || area > byte.MaxValue) throw new ArgumentOutOfRangeException(nameof(area));
            if (Get(area) == cost) return;
            _costs[area] = cost;
            Version++;
        }

        public float? Get(int area) => _costs.TryGetValue(area, out var cost) ? cost : (float?)null;

        /// <summary>Null if there is nothing to tell. Later prices override earlier ones.</summary>
        public Filter? ToFilter(int mask)
        {
            if (mask == ~0 && _costs.Count == 0) return null;
            var forbidden = Enumerable.Range(0, 32).Where(area => (mask >> area & 1) == 0)
                .Select(area => new Price((byte)area, float.PositiveInfinity));
            return new Filter(_costs.Select(cost => new Price((byte)cost.Key, cost.Value)).Concat(forbidden).ToArray());
        }
    }
}
