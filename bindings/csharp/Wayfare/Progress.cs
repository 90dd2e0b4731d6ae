#nullable enable
namespace Wayfare
{
    /// <summary>Lets one thread watch and cancel a bake, or the building of an index, that runs on another.</summary>
    public sealed class Progress : NativeObject
    {
        /// <summary>A progress to pass to long work.</summary>
        public Progress() : base(Native.ProgressCreate()) { }

        /// <summary>How much of the work is done, from 0 to 1.</summary>
        public float Fraction => Native.ProgressFraction(this);

        /// <summary>Makes the work end soon with an <see cref="System.OperationCanceledException"/>.</summary>
        public void Cancel() => Native.ProgressCancel(this);
    }

    /// <summary>The threads that baking, indexing and crowds use.</summary>
    public static class Workers
    {
        /// <summary>
        /// Sets how many crowds use, and how many others bake and index; by default, one for each core. It works
        /// once, before any has run.
        /// </summary>
        public static void SetCount(ushort threads) => Native.SetThreads(threads);
    }
}
