#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Wayfare
{
    /// <summary>Something in native memory, which disposing frees, or else the garbage collector.</summary>
    public abstract class NativeObject : SafeHandle
    {
        private protected NativeObject(IntPtr created) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(created);

        /// <summary>How many objects exist, for finding leaks.</summary>
        public static long LiveCount => (long)Native.wf_object_count();

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected override bool ReleaseHandle() => Native.wf_destroy(handle) == ResultCode.Ok;

        // No reference is counted round a call: the library checks each handle itself, and lets a
        // call end before it frees what another thread has disposed of.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static IntPtr Of(NativeObject? held) =>
            held is null ? IntPtr.Zero : held.IsClosed ? throw held.Disposed() : held.handle;

        /// <summary>For the hottest calls, which leave it to the library to notice a disposed object.</summary>
        internal IntPtr Unchecked => handle;

        private ObjectDisposedException Disposed() => new ObjectDisposedException(GetType().Name);
    }
}
