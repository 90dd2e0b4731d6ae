using System;
using N = System.Numerics;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;
        public static float Abs(float f) => Math.Abs(f);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Min(float a, float b) => Math.Min(a, b);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float magnitude => Plain.Length();
        public Vector3 normalized => magnitude > 1e-5f ? this * (1 / magnitude) : zero;
        public float this[int index] => index == 0 ? x : index == 1 ? y : z;
        internal N.Vector3 Plain => new N.Vector3(x, y, z);
        public static Vector3 Cross(Vector3 lhs, Vector3 rhs) => Of(N.Vector3.Cross(lhs.Plain, rhs.Plain));
        public static Vector3 Scale(Vector3 a, Vector3 b) => Of(a.Plain * b.Plain);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Plain + b.Plain);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Plain - b.Plain);
        public static Vector3 operator *(Vector3 a, float d) => Of(a.Plain * d);
        public static bool operator ==(Vector3 lhs, Vector3 rhs) => (lhs - rhs).magnitude < 1e-5f;
        public static bool operator !=(Vector3 lhs, Vector3 rhs) => !(lhs == rhs);
        public override string ToString() => (x, y, z).ToString();
        internal static Vector3 Of(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public struct Vector3Int
    {
        public Vector3Int(int x, int y, int z) => (this.x, this.y, this.z) = (x, y, z);
        public int x { get; set; }
        public int y { get; set; }
        public int z { get; set; }
    }

    public struct BoundsInt
    {
        public int xMin { get; set; }
        public int yMin { get; set; }
        public Vector3Int size { get; set; }
    }

    public struct Quaternion
    {
        internal N.Quaternion Plain;
        public static Quaternion identity => Of(N.Quaternion.Identity);
        public static Quaternion Euler(float x, float y, float z) =>
            Of(N.Quaternion.CreateFromYawPitchRoll(y * Mathf.Deg2Rad, x * Mathf.Deg2Rad, z * Mathf.Deg2Rad));
        public static Quaternion LookRotation(Vector3 forward, Vector3 upwards) =>
            Of(N.Quaternion.CreateFromRotationMatrix(N.Matrix4x4.CreateWorld(default, -forward.Plain, upwards.Plain)));
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => Of(lhs.Plain * rhs.Plain);
        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            Vector3.Of(N.Vector3.Transform(point.Plain, rotation.Plain));
        public static bool operator ==(Quaternion lhs, Quaternion rhs) =>
            N.Quaternion.Dot(lhs.Plain, rhs.Plain) > 0.999999f;
        public static bool operator !=(Quaternion lhs, Quaternion rhs) => !(lhs == rhs);
        private static Quaternion Of(N.Quaternion plain) => new Quaternion { Plain = plain };
    }

    public struct Matrix4x4
    {
        // .NET multiplies rows by matrices, so this is the transpose.
        private N.Matrix4x4 _plain;
        public static Matrix4x4 identity => Translate(Vector3.zero);

        /// <summary>By row + column * 4.</summary>
        public unsafe float this[int index]
        {
            get
            {
                var plain = _plain;
                return ((float*)&plain)[index];
            }
        }

        public static Matrix4x4 Translate(Vector3 vector) => TRS(vector, Quaternion.identity, Vector3.one);
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => new Matrix4x4
        {
            _plain = N.Matrix4x4.CreateScale(s.Plain) * N.Matrix4x4.CreateFromQuaternion(q.Plain)
                * N.Matrix4x4.CreateTranslation(pos.Plain),
        };
        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(N.Vector3.Transform(point.Plain, _plain));
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) =>
            new Matrix4x4 { _plain = rhs._plain * lhs._plain };
        public static bool operator ==(Matrix4x4 lhs, Matrix4x4 rhs) => lhs._plain == rhs._plain;
        public static bool operator !=(Matrix4x4 lhs, Matrix4x4 rhs) => !(lhs == rhs);
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    public struct LayerMask
    {
        public int value { get; set; }
        public static implicit operator LayerMask(int intVal) => new LayerMask { value = intVal };
    }
}
