// The native prediction library, whose calls kerf/predict.h describes. Each of its structs is a row of doubles.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Kerf
{
    internal sealed class PredictionLibrary : SafeHandle
    {
        private const string Name = "kerf_predict";
        private const uint Version = 1;

        public PredictionLibrary() : base(IntPtr.Zero, true)
        {
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Makes a predictor.</summary>
        public static PredictionLibrary Open()
        {
            try
            {
                if (kerf_predict_version() == Version) return new() { handle = kerf_predictor_create() };
                throw Unusable($"it is of version {kerf_predict_version()}, and this client needs {Version}", null);
            }
            catch (Exception cause) when (cause is TypeLoadException or BadImageFormatException)
            {
                throw Unusable("it is missing, or is for another system", cause);
            }
        }

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern void kerf_predictor_begin(PredictionLibrary predictor, double[]? character);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern int kerf_predictor_offer(PredictionLibrary predictor, double[] body);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern void kerf_predictor_give_primitive(PredictionLibrary predictor, int kind, double[] size);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern void kerf_predictor_give_mesh(
            PredictionLibrary predictor, double[] vertices, int vertexCount, int[] triangles, int triangleCount);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern void kerf_predictor_reconcile(PredictionLibrary predictor);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint kerf_predictor_advance(PredictionLibrary predictor, double[] move);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern void kerf_predictor_withdraw(PredictionLibrary predictor, uint sequence);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern int kerf_predictor_pending(PredictionLibrary predictor);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern int kerf_predictor_state(PredictionLibrary predictor, [Out] double[] state);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        public static extern int kerf_predictor_pose(PredictionLibrary predictor, double share, [Out] double[] pose);

        protected override bool ReleaseHandle()
        {
            kerf_predictor_destroy(handle);
            return true;
        }

        private static KerfException Unusable(string why, Exception? cause) => new("unsupported",
            $"Prediction needs the native library {Name}, and {why}. Build Kerf's target kerf_predict_shared, and " +
            "put the library beside the game, or in Unity under Assets/Plugins.", null, cause);

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        private static extern uint kerf_predict_version();

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr kerf_predictor_create();

        [DllImport(Name, CallingConvention = CallingConvention.Cdecl)]
        private static extern void kerf_predictor_destroy(IntPtr predictor);
    }
}
