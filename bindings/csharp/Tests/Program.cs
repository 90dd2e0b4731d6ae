namespace Wayfare.Tests
{
    internal static class Program
    {
        /// <summary>Where wayfare-ffi's <c>reference</c> example wrote.</summary>
        public static string Folder { get; private set; } = "";

        private static int Main(string[] arguments)
        {
            Folder = arguments[0];
            Workers.SetCount(2);
            return Assert.RunAll(
                () => { }, typeof(Safety), typeof(Reference), typeof(Maps), typeof(Baking), typeof(Crowds));
        }
    }
}
