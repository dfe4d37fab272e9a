// Folkways for C#, over its C library. It needs nothing of Unity's.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Folkways
{
    /// <summary>The engine has refused a request. The run is as it was.</summary>
    public sealed class RefusedException : Exception
    {
        public int Code { get; }

        public RefusedException(int code, string message) : base(message) { Code = code; }
    }

    /// <summary>One run at a time. Use each engine from one thread at a time.</summary>
    public sealed class Engine : IDisposable
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "folkways_c";
#endif

        sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                folkways_free(handle);
                return true;
            }
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern Handle folkways_new();

        // Not a string, which the runtime would free.
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr folkways_call(Handle engine, byte[] request);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void folkways_free(IntPtr engine);

        // Otherwise a line of speech that looks like a date would become one.
        static readonly JsonSerializerSettings Reading =
            new JsonSerializerSettings { DateParseHandling = DateParseHandling.None };

        readonly Handle engine = folkways_new();

        /// <summary>Calls one of the methods of <c>folkways serve</c>, and gives its result.</summary>
        public JToken Call(string method, object parameters = null)
        {
            string request = JsonConvert.SerializeObject(new { jsonrpc = "2.0", id = 1, method, @params = parameters });
            string text = Marshal.PtrToStringUTF8(folkways_call(engine, Encoding.UTF8.GetBytes(request + "\0")));
            // The response belongs to the engine, which must outlive its copying.
            GC.KeepAlive(engine);
            JObject response = JsonConvert.DeserializeObject<JObject>(text, Reading);
            JToken error = response["error"];
            if (error != null) throw new RefusedException((int)error["code"], (string)error["message"]);
            return response["result"];
        }

        /// <summary>Says where hosted agents are, each as metres east and north.</summary>
        public void Place(IDictionary<string, float[]> positions) => Call("place", new { positions });

        /// <summary>The ending is "done", "failed", "cut_short" or "on_time".</summary>
        public void End(string agent, long order, string ending) => Call("end", new { agent, order, @as = ending });

        public void Dispose() => engine.Dispose();
    }
}
