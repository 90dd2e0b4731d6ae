#nullable enable
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Wayfare.Unity
{
    internal static class BakeMenu
    {
        [MenuItem("CONTEXT/WayfareSurface/Bake to Asset")]
        private static void BakeToAsset(MenuCommand command)
        {
            var surface = (WayfareSurface)command.context;
            var path = EditorUtility.SaveFilePanelInProject("Save the baked map", surface.name, "bytes", "");
            if (path.Length == 0) return;
            File.WriteAllBytes(path, surface.BakeToBytes());
            AssetDatabase.ImportAsset(path);
            Undo.RecordObject(surface, "Bake to Asset");
            surface.baked = AssetDatabase.LoadAssetAtPath<TextAsset>(path);
            PrefabUtility.RecordPrefabInstancePropertyModifications(surface);
            surface.Preview();
        }
    }
}
