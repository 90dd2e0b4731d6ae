#nullable enable
namespace Wayfare
{
    /// <summary>One type of unit's own prices. Kinds that it does not name cost what the map says.</summary>
    public sealed class Filter : NativeObject
    {
        /// <summary>A filter with these prices, of which infinity forbids its kind.</summary>
        public Filter(params Price[] prices) : base(Native.FilterCreate(prices)) { }
    }
}
