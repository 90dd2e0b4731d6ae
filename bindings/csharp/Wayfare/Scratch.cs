#nullable enable
using System;

namespace Wayfare
{
    /// <summary>An array of each type for each thread, so that calls on a shared map make no garbage.</summary>
    internal static class Scratch<T>
    {
        [ThreadStatic] private static T[]? t_items;

        /// <summary>It has room for at least so many items, and keeps nothing.</summary>
        public static ref T[] Of(int count)
        {
            if (t_items is null || t_items.Length < count) t_items = new T[2 * count];
            return ref t_items!;
        }
    }
}
