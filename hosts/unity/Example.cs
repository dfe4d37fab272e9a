// Drives Engine.cs with no Unity: Mina jumps to the end of each walk until she has eaten.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Folkways;
using Newtonsoft.Json.Linq;

static class Example
{
    static int Main()
    {
        // A player's language may write 1,5 for 1.5, and that must not reach the engine.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        using (var engine = new Engine())
        {
            engine.Call("load", new { scene = "bakery", hosted = new[] { "mina" }, language = "ko" });
            try
            {
                engine.Place(new Dictionary<string, float[]> { ["mina"] = new[] { float.NaN, 0f } });
            }
            catch (RefusedException refusal)
            {
                Console.WriteLine(refusal.Message);
            }
            for (int minute = 0; minute < 240; minute++)
            {
                JToken step = engine.Call("step", new { @for = 60000 });
                foreach (JToken happening in step["happenings"].Where(it => (string)it["agent"] == "mina"))
                {
                    if ((string)happening["text"] != null) Console.WriteLine(happening["text"]);
                    if ((string)happening["type"] == "achieved" && (string)happening["name"] == "eat") return 0;
                }
                foreach (JToken order in step["directions"].SelectMany(directions => directions["orders"]))
                {
                    bool isWalk = order["walk"].HasValues;
                    if (isWalk) engine.Place(new Dictionary<string, float[]> { ["mina"] = order["walk"]["route"].Last.ToObject<float[]>() });
                    if ((bool)order["awaits_host"]) engine.End("mina", (long)order["id"], isWalk ? "done" : "on_time");
                }
            }
        }
        return 1;
    }
}
