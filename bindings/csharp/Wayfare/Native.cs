#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Wayfare
{
    /// <summary>Bad input, with a message that names it. A path that misses its goal is no error.</summary>
    public sealed class WayfareException : Exception
    {
        internal WayfareException(ResultCode code, string message) : base(message) => Code = code;

        /// <summary>The class of the error.</summary>
        public ResultCode Code { get; }
    }

    /// <summary>What the generated calls share.</summary>
    internal static unsafe partial class Native
    {
        private const string Library = "wayfare_ffi";

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(ResultCode result)
        {
            if (result != ResultCode.Ok) throw Failure(result);
        }

        private static Exception Failure(ResultCode result)
        {
            var message = Marshal.PtrToStringUTF8(wf_last_error());
            return result == ResultCode.Cancelled
                ? new OperationCanceledException(message)
                : new WayfareException(result, message);
        }

        /// <summary>Makes room if a list did not fit, and tells whether to ask for it again.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static bool Grow<T>(ResultCode result, nuint count, ref T[] buffer)
        {
            if (result != ResultCode.ShortBuffer) Check(result);
            if (count <= (nuint)buffer.Length) return false;
            buffer = new T[Math.Max(checked((int)count), 2 * buffer.Length)];
            return true;
        }

        /// <summary>Text that was listed with its closing zero.</summary>
        internal static string Text(Span<byte> listed) => Encoding.UTF8.GetString(listed[..^1]);

        private static byte[]? Utf8(string? text) => text is null ? null : Encoding.UTF8.GetBytes(text + '\0');

        internal static uint Unsigned(int value) =>
            value >= 0
                ? (uint)value
                : throw new ArgumentOutOfRangeException(nameof(value), value, "It must be from 0 up.");
    }
}
