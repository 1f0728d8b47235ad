// The clock and the picture, on the server's own snapshots but the test's time.
using static Kerf.Tests.Geometry;

namespace Kerf.Tests;

internal static class TimingTests
{
    private const double Frame = 1.0 / 144;

    // The glider goes at 6 m/s, which is 0.1 m in a tick, and turns at 1.2 rad/s.
    private const string Scene = """
        {"gravity": [0, 0, 0], "weapons": {"dart": {"speed": 30}},
         "bodies": [
          {"name": "glider", "motion": "kinematic", "shape": {"type": "box", "size": 1},
           "velocity": [6, 0, 0], "angular_velocity": [0, 1.2, 0]},
          {"name": "sleeper", "motion": "kinematic", "shape": {"type": "box", "size": 1}, "position": [0, 9, 0]},
          {"name": "melon", "shape": {"type": "sphere", "radius": 1}, "position": [0, 20, 0],
           "velocity": [0, 0, 6]}],
         "script": [
          {"tick": 30, "type": "cut", "target": "melon", "point": [0, 20, 0], "normal": [1, 0, 0]},
          {"tick": 40, "type": "message", "data": "hello"},
          {"tick": 45, "type": "fire", "weapon": "dart", "origin": [0, 40, 0], "direction": [0, 1, 0]},
          {"tick": 60, "type": "set", "target": "sleeper", "velocity": [6, 0, 0]},
          {"tick": 300, "type": "set_time_scale", "time_scale": 0.25}]}
        """;

    private static readonly List<(long Tick, byte[] Frame)> s_captured = Frames.Capture(Scene, 360);

    public static void ThePictureMovesEvenlyThroughJitter()
    {
        using Stage stage = new Stage().Admit();
        var random = new Random(3);
        double last = 0;
        Play(stage, 0, 300, tick => tick / 60.0 + 0.04 * random.NextDouble(), () =>
        {
            Body glider = stage.Client.Body("glider");
            Near(glider.Position, X * (0.1 * stage.World.Tick), 0.001);
            Near(glider.Rotation, Quat.About(Y, 0.02 * stage.World.Tick), 0.1);
            if (last > 120) Near((stage.World.Tick - last) / (60 * Frame), 1, 0.101);
            last = stage.World.Tick;
        });
        Near(stage.Client.Clock.Delay, 4.0 / 60 + 0.03, 0.015);
    }

    public static void AGamesOwnDelayIsKept()
    {
        using Stage stage = new Stage(options: new() { Delay = 0.3 }).Admit();
        Play(stage, 0, 240, tick => tick / 60.0);
        Near(stage.Client.Clock.Tick, 240, 1);
        Near(stage.Client.Clock.Tick - stage.World.Tick, 18, 0.5);
        Near(stage.Client.Body("glider").Position.X, 0.1 * stage.World.Tick, 0.001);
        Near(stage.Client.Body("glider").NewestPosition.X, 24, 0.001);
    }

    public static void ABodyThatWakesStartsFromWhereItRestedAndOnlyThenHasMoved()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 90, tick => tick / 60.0, () =>
        {
            Body sleeper = stage.Client.Body("sleeper");
            Near(sleeper.Position.X, 0.1 * Math.Max(stage.World.Tick - 60, 0), 0.001);
            if (stage.World.Tick is (> 5 and < 55) or > 60) Equal(sleeper.Moved, stage.World.Tick > 60);
        });
    }

    public static void EventsComeInStepWithThePictureOrAtOnce()
    {
        using Stage stage = new Stage().Admit();
        var heard = new List<(string What, double Tick)>();
        stage.Client.On<CutEvent>(cut => heard.Add(($"{cut.Result.Bodies.Count} pieces", stage.World.Tick)));
        stage.Client.On<CutEvent>(cut => heard.Add(("early", stage.World.Tick)), atOnce: true);
        stage.Client.On<MessageEvent>(message => heard.Add((message.Data.Text!, stage.World.Tick)));
        stage.Client.On<KerfEvent>(_ => heard.Add(("unwanted", 0))).Dispose();
        Play(stage, 0, 60, tick => tick / 60.0, () => Equal(stage.World.Bodies.Count, stage.World.Tick < 33 ? 3 : 4));
        Equal(string.Join(", ", heard.Select(each => each.What)), "early, 2 pieces, hello");
        True(heard[0].Tick < 31);
        Near(heard[1].Tick, 33.25, 0.25); // the first snapshot with the pieces
        Near(heard[2].Tick, 41.25, 0.25); // the event's own tick
    }

    public static void WhatIsCutInFlightMeetsItsPieces()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 45, tick => tick / 60.0,
            () => Near(stage.Client.Body("melon").Position.Z, 0.1 * stage.World.Tick, 0.003));
        Equal(stage.World.Bodies.Count, 4);
    }

    public static void AProjectileFliesBetweenSnapshots()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 90, tick => tick / 60.0, () =>
        {
            Equal(stage.World.Projectiles.Count, stage.World.Tick < 48 ? 0 : 1);
            foreach (Projectile dart in stage.World.Projectiles)
                Near(dart.Position, Y * (40 + 0.5 * (stage.World.Tick - 45)), 0.002);
        });
        Equal((stage.World.Projectiles[0].Weapon, stage.World.Projectiles[0].Velocity), ("dart", Y * 30));
    }

    public static void ThePictureFollowsEachSpeed()
    {
        foreach (double speed in new[] { 0.05, 0.25, 4 })
        {
            using Stage stage = new Stage().Admit();
            Play(stage, 0, 30, tick => tick / 60.0);
            stage.Tell($"{{'type':'heartbeat','tick':30,'paused':false,'pace':1,'speed':{(JsonValue)speed}}}");
            double last = stage.World.Tick;
            Play(stage, 31, 120, tick => (tick - 30) / 60.0 / speed, () =>
            {
                Near((stage.World.Tick - last) / (60 * Frame * speed), 1, 0.101);
                last = stage.World.Tick;
            });
            Near(stage.World.Tick, 116, 2);
        }
    }

    public static void APauseEndsOnTheLastSnapshotAndPlayGoesOnFromThere()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 60, tick => tick / 60.0);
        stage.Tell("{'type':'heartbeat','tick':61,'paused':true,'pace':1,'speed':1}");
        stage.Pass(5);
        Equal((stage.World.Tick, stage.Client.Clock.Tick, stage.Client.Clock.Paused), (60, 61, true));
        stage.Tell("{'type':'heartbeat','tick':61,'paused':false,'pace':1,'speed':1}");
        double last = 60;
        Play(stage, 61, 180, tick => (tick - 61) / 60.0, () =>
        {
            Near((stage.World.Tick - last) / (60 * Frame), last > 63 ? 1 : 0.5, last > 63 ? 0.101 : 0.601);
            last = stage.World.Tick;
        });
        Near(stage.World.Tick, 176, 1);
    }

    public static void SimulatedTimeFollowsSlowMotion()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 360, tick => tick / 60.0, () =>
        {
            double tick = stage.World.Tick;
            Near(stage.World.Time, (Math.Min(tick, 300) + 0.25 * Math.Max(tick - 300, 0)) / 60, 1e-6);
            Near(stage.Client.Body("glider").Position.X, 6 * stage.World.Time, 0.001);
        });
        Equal(stage.Client.Clock.TimeScale, 0.25);
    }

    public static void InAStallThePictureStopsAndAfterItCatchesUp()
    {
        using Stage stage = new Stage().Admit();
        Play(stage, 0, 60, tick => tick / 60.0);
        for (int i = 0; i < 200; i++) stage.Pass(Frame);
        Equal(stage.World.Tick, 60);
        Play(stage, 61, 240, tick => Math.Max((tick - 60) / 60.0 - 200 * Frame, 0));
        Near(stage.World.Tick, 232, 8);
    }

    public static void AGameThatSkipsManyFramesMissesNoChangeOrEvent()
    {
        using Stage stage = new Stage().Admit();
        var heard = new List<string>();
        stage.World.Added += entity => heard.Add($"+{entity.GetType().Name}");
        stage.World.Removed += entity => heard.Add($"-{entity.Name}");
        stage.Client.On<MessageEvent>(message => heard.Add(message.Data.Text!));
        foreach ((long tick, byte[] frame) in s_captured.Where(each => each.Tick <= 240))
        {
            stage.Now = 1000 + tick / 60.0;
            stage.Link.Deliver(frame);
        }
        stage.Pass(0);
        Equal(string.Join(' ', heard), "+Body +Body +Body -melon +Body +Body +Projectile hello");
        Near(stage.Client.Body("glider").Position.X, 23.6, 0.01);
    }

    public static void ASeekBackwardsBringsBackWhatWasGoneAndDropsWhatWaited()
    {
        using Stage stage = new Stage().Admit();
        int jumps = 0, messages = 0;
        stage.World.Jumped += () => jumps++;
        stage.Client.On<MessageEvent>(_ => messages++);
        Play(stage, 0, 42, tick => tick / 60.0);
        Equal((jumps, messages, stage.World.Bodies.Count), (0, 0, 4));
        Play(stage, 0, 27, tick => tick / 60.0, () =>
        {
            Near(stage.Client.Body("glider").Position.X, 0.1 * stage.World.Tick, 0.001);
            Near(stage.World.Time, stage.World.Tick / 60, 1e-9);
            Equal((jumps, messages, stage.World.Bodies.Count, stage.Client.Body("melon").IsInWorld), (1, 0, 3, true));
        });
        Near(stage.World.Tick, 23.5, 1.5);
    }

    /// <summary>
    /// Hands over the messages of some ticks, each so many seconds from now, and polls in each frame.
    /// </summary>
    private static void Play(Stage stage, long first, long last, Func<long, double> delayOf, Action? eachFrame = null)
    {
        double start = stage.Now, polled = start;
        long before = stage.Client.Snapshots;
        foreach (var messages in s_captured.Where(each => each.Tick >= first && each.Tick <= last)
            .GroupBy(each => each.Tick))
        {
            double arrival = Math.Max(start + delayOf(messages.Key), stage.Now);
            while (polled + Frame < arrival) PollAt(polled += Frame);
            stage.Now = arrival;
            foreach ((_, byte[] frame) in messages) stage.Link.Deliver(frame);
        }
        PollAt(polled + Frame);

        void PollAt(double time)
        {
            stage.Now = time;
            stage.Client.Poll();
            Equal(stage.Client.Error, null);
            if (first > 0 || stage.Client.Snapshots > before) eachFrame?.Invoke();
        }
    }
}
