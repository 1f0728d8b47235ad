// A player's character, with the native library and the real server.
using System.Diagnostics;
using static Kerf.Tests.Geometry;

namespace Kerf.Tests;

internal static class PredictionTests
{
    private const double Tick = 1.0 / 60;

    // The floor and the wall are meshes on the -z side alone, so a prediction in the wrong axes would miss them.
    private const string Yard = """
        {"bodies": [
          {"motion": "static", "position": [0, 0, -4],
           "shape": {"type": "heightfield", "size": [40, 10], "heights": [[0, 0], [0, 0]]}},
          {"motion": "static", "position": [0, 0, -3], "shape": {"type": "hull", "points":
           [[-9, 0, 0], [9, 0, 0], [-9, 3, 0], [9, 3, 0], [-9, 0, -1], [9, 0, -1]]}},
          {"motion": "static", "position": [2, 1, -1], "rotation": [0, 0.7071068, 0, 0.7071068],
           "shape": {"type": "box", "size": [2, 2, 0.5]}}],
         "players": {"character": {"shape": {"type": "capsule", "radius": 0.3, "height": 1.8}, "character": {}},
                     "spawn_points": [[0, 0.91, -1]], "max_speed": 4}}
        """;

    public static void Through150MsItMovesOnTheNextFrameAndEndsWhereTheServerHasIt()
    {
        using var server = new Server(Yard);
        using var proxy = new Proxy(server.Address, delay: 0.075);
        using KerfClient client = Join(proxy.Address, out Walker walker), admin = server.Join(Axes.Unity);
        Body body = walker.Body!;
        Vec3 start = body.Position;
        walker.Update(Tick, Z * 3);
        True(body.Position.Z > start.Z + 0.002 && body.NewestPosition == start && walker.Pending == 1);
        client.Poll();
        True(body.Position.Z > start.Z + 0.002 && body.Moved);

        Walk(client, walker, Z * 99, () => body.NewestPosition.Z > 2.6, Z); // a player's speed is held to its limit
        Walk(client, walker, -X * 3, () => walker.Position.X < -1.5, jump: true);
        Walk(client, walker, default, () => body.Character is { Grounded: true, Velocity.Length: 0 });
        uint last = walker.State.Sequence;
        Walk(client, walker, default, () => body.Character!.Sequence > last + 30);
        BodyState truth = admin.StateOf(client.Welcome!.Character!);
        Near(body.Position, truth.Position, 0.01);
        Near(truth.Position.Z, 3 - 0.31, 0.01);
        Near(body.Rotation * Z, Z, 0.01);
        True(truth.Position.X < -1 && client.Clock.RoundTrip >= 0.15);
    }

    public static void ItMeetsMeshesAndPrimitivesBeforeTheServerHasAnswered()
    {
        using var server = new Server(Yard);
        foreach ((Vec3 way, Vec3 end) in new[] { (Z, new Vec3(0, 0.91, 2.69)), (X, new Vec3(1.44, 0.91, 1)) })
        {
            using KerfClient client = Join(server.Address, out Walker walker);
            for (int i = 0; i < 50; i++) walker.Step(way * 4, facing: way);
            Near(walker.Position, end, 0.01);
            Near(walker.Body!.Rotation * Z, way, 0.01);
            Equal((walker.Pending, walker.State.Grounded), (50, true));
            using KerfClient admin = server.Join();
            admin.Do(new RemoveCommand { Target = walker.Body });
            client.PollUntil(() => walker.Body == null);
        }
    }

    public static void AnyFrameRateSendsAMoveForEachTickAndDrawsAnEvenWalk()
    {
        using var server = new Server(Yard);
        using KerfClient client = Join(server.Address, out Walker walker);
        for (int i = 0; i < 6; i++) walker.Update(1.0 / 24, -X * 2);
        Equal(walker.Pending, 15);
        for (int i = 0; i < 72; i++)
        {
            double before = walker.Body!.Position.X;
            walker.Update(1.0 / 144, -X * 2);
            Near(walker.Body.Position.X - before, -2.0 / 144, 1e-5);
        }
        Equal(walker.Pending, 45);
    }

    public static void ARefusedMoveIsTakenBack()
    {
        using var server = new Server(Yard.Replace("\"max_speed\": 4", "\"commands\": [\"message\"]"));
        using var client = new KerfClient(server.Address, Axes.Unity, new() { Role = HelloRole.Player });
        Walker walker = client.Predict();
        client.PollUntil(() => walker.State.Grounded);
        var refusals = new List<string>();
        client.Refused += refusal => refusals.Add(refusal.Code);
        for (int i = 0; i < 20; i++) walker.Step(-X * 3);
        True(walker.Position.X < -0.5);
        client.PollUntil(() => refusals.Count == 20 && walker.Position.X == 0);
        Equal((walker.Pending, refusals.Distinct().Single()), (0, "forbidden"));
    }

    public static void ItWaitsInAPauseAndWalksOnAfterADrop()
    {
        using var server = new Server(Yard);
        using var proxy = new Proxy(server.Address);
        using KerfClient client = Join(proxy.Address, out Walker walker), admin = server.Join();
        admin.Do(new PauseRequest());
        client.PollUntil(() => client.Clock.Paused);
        walker.Update(0.2, -X);
        Equal(walker.Pending, 0);
        admin.Do(new PlayRequest());
        proxy.Drop();
        Walk(client, walker, -X * 3, () => client.Welcome!.Resumed && walker.Body!.NewestPosition.X < -0.5);
        Body body = walker.Body!;
        Walk(client, walker, default, () => body.Character!.Velocity == default);
        walker.Dispose();
        client.PollUntil(() => body.Position == body.NewestPosition && !body.Moved);
    }

    private static KerfClient Join(ServerAddress address, out Walker walker)
    {
        KerfClient client = Server.Join(address, Axes.Unity, new() { Role = HelloRole.Player });
        Walker own = walker = client.Predict();
        client.PollUntil(() => own.Body is { IsInWorld: true } && own.State.Grounded);
        return client;
    }

    private static void Walk(KerfClient client, Walker walker, Vec3 velocity, Func<bool> done, Vec3 facing = default,
        bool jump = false)
    {
        var frame = Stopwatch.StartNew();
        client.PollUntil(() =>
        {
            walker.Update(frame.Elapsed.TotalSeconds, velocity, jump, facing);
            frame.Restart();
            jump = false;
            return done();
        });
    }
}
