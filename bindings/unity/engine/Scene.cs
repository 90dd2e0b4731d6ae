using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Stage
{
    /// <summary>What tests have in place of Unity's player loop.</summary>
    public static class Scene
    {
        public static List<Component> Components { get; } = new List<Component>();
        public static List<string> Log { get; } = new List<string>();
        public static int Drawn { get; set; }

        public static Action Message(Behaviour target, string name) => (Action)target.GetType()
            .GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)?.CreateDelegate(typeof(Action), target);

        /// <summary>One message to each enabled script, in their order of execution.</summary>
        public static Action All(string name) => (Action)Delegate.Combine(Components.OfType<Behaviour>()
            .Where(script => script.enabled)
            .OrderBy(script => script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0)
            .Select(script => Message(script, name)).ToArray());

        public static void Play(float seconds)
        {
            var frame = All("Update");
            for (var time = 0f; time < seconds; time += 1 / 60f) frame();
            Time.realtimeSinceStartup += seconds;
        }

        public static void Unload()
        {
            foreach (var script in Components.OfType<Behaviour>()) script.enabled = false;
            Components.Clear();
            Log.Clear();
            Time.timeScale = 1;
        }
    }
}
