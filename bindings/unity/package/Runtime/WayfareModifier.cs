#nullable enable
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>Changes how this object and its children are baked.</summary>
    [AddComponentMenu("Wayfare/Modifier")]
    public sealed class WayfareModifier : MonoBehaviour
    {
        [Tooltip("Leave it out of the bake, as for the player.")]
        public bool ignore;

        [Tooltip("If off, it is never stood on or stepped over.")]
        public bool walkable = true;

        [Range(0, 254), Tooltip("The area of its floors.")]
        public int area;
    }
}
