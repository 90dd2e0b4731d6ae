using System;
using System.Linq;
using Stage;

namespace UnityEngine
{
    public enum FindObjectsSortMode { None, InstanceID }

    public class Object
    {
        public string name { get; set; } = "object";
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object =>
            Scene.Components.Where(component => component.gameObject.activeInHierarchy).OfType<T>().ToArray();
    }

    public sealed class GameObject : Object
    {
        public GameObject() => transform = AddComponent<Transform>();
        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeInHierarchy => true;

        public T AddComponent<T>() where T : Component
        {
            var component = Activator.CreateInstance<T>();
            component.gameObject = this;
            Scene.Components.Add(component);
            if (component is Behaviour behaviour) behaviour.enabled = true;
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
        public T GetComponentInParent<T>() =>
            TryGetComponent(out T own) || transform.parent is null ? own : transform.parent.GetComponentInParent<T>();
        public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
            Scene.Components.Where(component => component.transform.IsChildOf(transform)).OfType<T>().ToArray();

        public T GetComponent<T>()
        {
            foreach (var component in Scene.Components)
            {
                if (component.gameObject == gameObject && component is T wanted) return wanted;
            }
            return default;
        }
    }

    /// <summary>Its place is in the world, whatever its parent's.</summary>
    public sealed class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Vector3 lossyScale => localScale;
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Vector3 forward => rotation * Vector3.forward;
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, localScale);
        public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint3x4(position);
        public bool IsChildOf(Transform parent) => this == parent || (this.parent?.IsChildOf(parent) ?? false);
    }

    public class Behaviour : Component
    {
        private bool _enabled;

        public bool enabled
        {
            get => _enabled;
            set
            {
                if (_enabled != value) Scene.Message(this, (_enabled = value) ? "OnEnable" : "OnDisable")?.Invoke();
            }
        }
    }

    public class MonoBehaviour : Behaviour { }

    public sealed class TextAsset : Object
    {
        public byte[] bytes { get; set; }
    }

    public static class Application
    {
        public static bool isPlaying => true;
    }

    public static class Time
    {
        public static float deltaTime => timeScale / 60;
        public static float timeScale { get; set; } = 1;
        public static float realtimeSinceStartup { get; internal set; }
    }

    public static class Debug
    {
        public static void LogWarning(object message, Object context) => Scene.Log.Add(message.ToString());
        public static void LogException(Exception exception, Object context) => Scene.Log.Add(exception.Message);
    }

    public static class Gizmos
    {
        public static Color color { get; set; }
        public static Matrix4x4 matrix { get; set; }
        public static void DrawLine(Vector3 from, Vector3 to) => Scene.Drawn++;
        public static void DrawWireSphere(Vector3 center, float radius) => Scene.Drawn++;
        public static void DrawWireCube(Vector3 center, Vector3 size) => Scene.Drawn++;
    }
}
