// A served recording, and a room's speed.
namespace Kerf.Tests;

internal static class PlaybackTests
{
    private const string Scene = """
        {"gravity": [0, 0, 0],
         "bodies": [{"name": "melon", "shape": {"type": "sphere", "radius": 1}, "velocity": [0, 0, -6]}],
         "script": [{"tick": 60, "type": "cut", "point": [0, 0, 0], "normal": [1, 0, 0]}]}
        """;

    public static void SeeksGoBothWaysAndPlayGoesOnFromThem()
    {
        using var recorded = new Server(Scene, recordedTicks: 120);
        using KerfClient client = recorded.Join(Axes.Unity);
        Equal(client.Welcome!.Recording!.LastTick, 120);
        int jumps = 0, cuts = 0;
        client.World.Jumped += () => jumps++;
        client.On<CutEvent>(cut => cuts += cut.Result.Bodies.Count == 2 ? 1 : 99);
        foreach ((long tick, int bodies) in new[] { (90, 2), (30, 1), (100, 2), (0, 1), (50, 1) })
        {
            client.Do(new SeekRequest { Tick = tick });
            Equal((client.World.Tick, client.Clock.Tick, client.World.Bodies.Count), (tick, tick, bodies));
            foreach (Body body in client.World.Bodies) Near(body.Position.Z, 0.1 * tick, 0.003);
        }
        Equal((jumps, cuts), (5, 0));
        client.Send(new SpeedRequest { Speed = 4 });
        client.Send(new PlayRequest());
        client.PollUntil(() =>
        {
            // On a busy machine snapshots come unevenly. The melon may then wait for its pieces, where it last was.
            double line = 0.1 * client.World.Tick, z = client.World.Bodies.Min(body => body.Position.Z);
            bool waits = client.World.Bodies.Count == 1 && z < line && z > 4.996 && z < 6.004;
            foreach (Body body in client.World.Bodies) Near(body.Position.Z, waits ? z : line, 0.004);
            return client.World.Tick == 120 && client.Clock.Paused;
        });
        Equal((jumps, cuts, client.Clock.Speed), (5, 1, 4));
        Equal(client.Do(new GetMarksRequest()).Marks.Single(mark => mark.Event == "cut").Count, 1);
    }

    public static void ASeekWhilePlayingShowsNoPoseFromBeforeIt()
    {
        using var recorded = new Server(Scene, recordedTicks: 120);
        using KerfClient client = recorded.Join(Axes.Unity, new());
        client.Send(new SpeedRequest { Speed = 0.5 });
        client.Send(new SeekRequest { Tick = 80 });
        client.Send(new PlayRequest());
        client.Reach(83);
        bool jumped = false;
        client.World.Jumped += () => jumped = true;
        client.Send(new SeekRequest { Tick = 10 });
        client.Send(new PlayRequest());
        client.PollUntil(() =>
        {
            foreach (Body body in client.World.Bodies) Near(body.Position.Z, 0.1 * client.World.Tick, 0.003);
            Equal(client.World.Bodies.Count, client.World.Tick < 63 ? 1 : 2);
            return jumped && client.World.Tick > 16;
        });
    }
}
