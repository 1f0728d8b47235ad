// A steady frame allocates nothing, by the collector's own counters.
using System.Diagnostics;
using static Kerf.Tests.Geometry;

namespace Kerf.Tests;

internal static class GarbageTests
{
    // Some of everything, and all of it moves for ever.
    private const string Busy = """
        {"contact_threshold": 0.01, "air": {"wind": [3, 0, 2]}, "weapons": {"balloon": {"speed": 150, "lifetime": 600}},
         "bodies": [
          {"motion": "static", "position": [0, -0.5, 0], "shape": {"type": "box", "size": [900, 1, 900]}},
          {"name": "bouncer", "position": [3, 0.6, 3],
           "shape": {"type": "sphere", "radius": 0.5}, "material": {"restitution": 1}},
          {"motion": "kinematic", "position": [0, 4, 3], "angular_velocity": [1, 2, 3],
           "shape": {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}},
          {"name": "car", "position": [30, 0.8, 0], "mass": 900, "shape": {"type": "box", "size": [2, 0.5, 4]},
           "vehicle": {"wheels": [{"position": [-1, -0.4, -1.5]}, {"position": [1, -0.4, -1.5]},
                                  {"position": [-1, -0.4, 1.5]}, {"position": [1, -0.4, 1.5]}]}},
          {"name": "hero", "position": [0, 0.91, 0],
           "shape": {"type": "capsule", "radius": 0.3, "height": 1.8}, "character": {}}],
         "soft_bodies": [{"name": "flag", "type": "cloth", "size": [1, 1], "resolution": [4, 4],
          "position": [9, 5, 0], "pins": [0]}],
         "script": [{"type": "drive", "target": "car", "throttle": 0.2, "steer": 1},
                    {"type": "fire", "weapon": "balloon", "origin": [0, 9, 0], "direction": [0, 1, 0]},
                    {"tick": 200, "type": "message", "data": {"heard": false}}]}
        """;

    public static void EveryFrameOfARecordedStreamIsFree()
    {
        List<(long Tick, byte[] Frame)> captured =
            Frames.Capture(Busy, 600, new() { Radius = 1e5 }); // in tiles, which the shot crosses
        using Stage stage = new Stage(Axes.Unity).Admit();
        var game = new Game(stage.Client);
        byte[] heartbeat = Frames.Of("{'type':'heartbeat','tick':0,'paused':false,'pace':1,'speed':1}");
        List<byte[]> replies =
            [.. Enumerable.Range(3, 1300).Select(number => Frames.Of($"{{'type':'ok','req':{number}}}"))];
        long before = 0;
        for (int tick = 0, next = 0, answered = 0; tick <= 600; tick++)
        {
            if (tick == 300) before = GC.GetAllocatedBytesForCurrentThread();
            while (next < captured.Count && captured[next].Tick <= tick) stage.Link.Deliver(captured[next++].Frame);
            while (answered < 2 * tick) stage.Link.Deliver(replies[answered++]);
            stage.Link.Deliver(heartbeat);
            stage.Now += 1.0 / 60;
            game.Frame(1.0 / 60);
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        game.CheckThatAllWasThere();
    }

    // Buffers may grow while the machine is loaded, so it waits for a second in which none has.
    public static void NoThreadAllocatesOnARealConnection()
    {
        using var server = new Server(Busy);
        using KerfClient client = server.Join(Axes.Unity, new());
        var game = new Game(client);
        var frame = Stopwatch.StartNew();
        long garbage = 1;
        for (int attempt = 0; attempt < 40 && garbage != 0; attempt++)
        {
            (long before, long snapshots) = (GC.GetTotalAllocatedBytes(true), client.Snapshots);
            while (client.Snapshots < snapshots + 20 && client.Status == ClientStatus.Connected)
            {
                Thread.Sleep(16);
                game.Frame(frame.Elapsed.TotalSeconds);
                frame.Restart();
            }
            garbage = GC.GetTotalAllocatedBytes(true) - before;
            Console.WriteLine($"        {garbage} bytes in 20 snapshots");
        }
        Equal(garbage, 0);
        game.CheckThatAllWasThere();
    }

    private sealed class Game(KerfClient client)
    {
        private readonly Walker _walker = client.Predict("hero");
        private readonly SetInterestRequest _interest = new() { Interest = new() { Radius = 1e5 } };
        private readonly DriveCommand _drive = new() { Target = "car", Throttle = 0.2, Steer = 1 };
        private readonly float[] _positions = new float[48], _normals = new float[48];
        private double _time;
        private int _moved, _wheels, _flags, _shots;

        public void Frame(double seconds)
        {
            client.Poll();
            _walker.Update(seconds, Quat.About(Y, 3 * (_time += seconds)) * X, facing: Z);
            _interest.Interest!.Center = _walker.Position;
            client.Send(_interest);
            client.Send(_drive);
            foreach (Body body in client.World.Bodies) _moved += body.Moved ? 1 : 0;
            foreach (Projectile shot in client.World.Projectiles) _shots += shot.Moved ? 1 : 0;
            _wheels = client.World.Bodies.Find("car")?.Vehicle!.Wheels.Count ?? 0;
            foreach (SoftBody soft in client.World.SoftBodies)
            {
                soft.CopyVertices(_positions, _normals);
                _flags += soft.Moved ? 1 : 0;
            }
        }

        public void CheckThatAllWasThere()
        {
            Equal((client.Error, _wheels), (null, 4));
            True(_moved > 30 && _flags > 10 && _shots > 10 && _walker.State.Sequence > 20);
        }
    }
}
