#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Wayfare
{
    /// <summary>Tells where a body can walk straight. It gives a waypoint graph its walls.</summary>
    public sealed unsafe class Sight : NativeObject
    {
        // IL2CPP can only call back to a static method, so that finds the delegate by a number.
        private static readonly ConcurrentDictionary<int, Callback> s_callbacks =
            new ConcurrentDictionary<int, Callback>();
        private static readonly Thunk s_thunk = Ask;
        private static int s_lastKey;

        // A map or a callback, which must live as long as the sight does.
        private readonly object _source;

        internal Sight(IntPtr created, object source) : base(created) => _source = source;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Thunk(Float3* from, Float3* to, IntPtr key);

        /// <summary>
        /// A sight that asks the game. Linking and crowds call it from several threads at once. What
        /// it throws comes out of the call that asked, which has taken those lines as blocked.
        /// </summary>
        public static Sight Create<TPoint>(Func<TPoint, TPoint, bool> isClear) where TPoint : unmanaged
        {
            var callback = new Callback(
                Interlocked.Increment(ref s_lastKey), (from, to) => isClear(from.As<TPoint>(), to.As<TPoint>()));
            s_callbacks[callback.Key] = callback;
            return new Sight(
                Native.SightCreate(Marshal.GetFunctionPointerForDelegate(s_thunk), (IntPtr)callback.Key), callback);
        }

        /// <inheritdoc/>
        protected override bool ReleaseHandle()
        {
            if (_source is Callback callback) s_callbacks.TryRemove(callback.Key, out _);
            return base.ReleaseHandle();
        }

        internal void Rethrow()
        {
            if (_source is Callback callback) Interlocked.Exchange(ref callback.Thrown, null)?.Throw();
        }

        [MonoPInvokeCallback(typeof(Thunk))]
        private static byte Ask(Float3* from, Float3* to, IntPtr key)
        {
            if (!s_callbacks.TryGetValue((int)key, out var callback)) return 0;
            try
            {
                return callback.IsClear(*from, *to) ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                callback.Thrown = ExceptionDispatchInfo.Capture(exception);
                return 0;
            }
        }

        private sealed class Callback
        {
            public readonly int Key;
            public readonly Func<Float3, Float3, bool> IsClear;
            public ExceptionDispatchInfo? Thrown;

            public Callback(int key, Func<Float3, Float3, bool> isClear) => (Key, IsClear) = (key, isClear);
        }

        /// <summary>Ahead-of-time compilers know this attribute by its name alone.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
