// The client among the nodes of a fleet: ones that the test plays, and real ones.
namespace Kerf.Tests;

internal static class FollowingTests
{
    private const string Unavailable = "{'type':'error','code':'unavailable','message':'soon'}";

    public static void AFirstHelloFollowsRedirectsAndWaitsForItsRoom()
    {
        using var stage = new Stage(options: new() { Room = "hall", ReconnectTimeout = 0 });
        stage.Tell(Redirect("{'host':'::1','port':2}"));
        stage.Tell(Unavailable);
        Equal((stage.Links.Count, stage.Client.Status), (2, ClientStatus.Connecting));
        stage.Pass(0.1);
        stage.Tell(Redirect("{'host':'third','port':3,'url':'wss://unused/'}"));
        Equal((Stops(stage), stage.Admit().Client.Status), ("first:1 [::1]:2 first:1 third:3", ClientStatus.Connected));
        Equal(stage.Link.Heard[0].ToString(), stage.Links[0].Heard[0].ToString());
    }

    public static void ALoopOfRedirectsIsSlowAndEndsWithItsTime()
    {
        using var stage = new Stage(options: new() { ReconnectTimeout = 10 });
        for (int links = 0; stage.Client.Status != ClientStatus.Closed; stage.Pass(0.01))
            for (; links < stage.Links.Count; links++)
                stage.Tell(Redirect("{'host':'first','port':1}"));
        Near(stage.Now, 1010, 0.05);
        Near(stage.Links.Count, 5 * 30, 5 * 12); // five hellos, and then from 0.25 to 0.5 s
        Equal(stage.Client.Error!.Code, "unavailable");
    }

    public static void ANodeIsReachedInTheWayThatTheClientCameAndNeverWithoutItsTls()
    {
        (string From, string Address, string? Next)[] cases =
        [
            ("tls://a:1", "{'host':'b','port':2}", "tls://b:2"),
            ("ws://a/x", "{'host':'::1','port':2}", "ws://[::1]:2/ws"),
            ("wss://a/x", "{'host':'b','port':2}", "wss://b:2/ws"),
            ("ws://a/x", "{'host':'b','port':2,'url':'wss://c/node-2/ws'}", "wss://c/node-2/ws"),
            ("wss://a/x", "{'host':'b','port':2,'url':'ws://c/ws'}", null),
            ("wss://a/x", "{'host':'b','port':2,'url':'tls://c:1'}", null),
            ("a", "null", null),
            ("a", "{'port':2}", null),
            ("a", "{'host':'b'}", null),
            ("a", "{'host':'b','port':65536}", null),
            ("a", "{'host':'b/c','port':2}", null),
            ("a", "{'host':':::','port':2}", null),
        ];
        foreach ((string from, string address, string? next) in cases)
        {
            using var stage = new Stage();
            stage.Client.Address = from;
            stage.Tell(Redirect(address));
            Equal(stage.Client.Error?.Code ?? $"{stage.Link.Address}", next ?? "corrupt", address);
        }
    }

    public static void AfterAMoveItResumesThereAtOnceAndRepeatsWhatIsUnanswered()
    {
        using Stage stage = new Stage().Admit();
        stage.Client.Send(new RemoveCommand { Target = 1 });
        stage.Tell("{'type':'goodbye','reason':'moved','address':{'host':'second','port':2}}");
        Equal((stage.Client.Status, stage.Client.Error!.Code), (ClientStatus.Reconnecting, "moved"));
        stage.Pass(0);
        List<JsonValue> heard = stage.Admit(resumed: true).Link.Heard;
        Equal((Stops(stage), heard[0]["resume"].Text), ("first:1 second:2", "key"));
        Equal(string.Concat(heard.Skip(1)), string.Concat(stage.Links[0].Heard.Skip(1)));
    }

    public static void TheClockStartsAgainAtTheTickWhereAMovingRoomStoodStill()
    {
        using Stage stage = new Stage().Admit();
        foreach ((long tick, byte[] frame) in Frames.Capture("{}", 3))
            if (tick == 0) stage.Link.Deliver(frame);
        stage.Tell("{'type':'goodbye','reason':'moved'}");
        stage.Pass(0.3);
        stage.Admit(resumed: true).Pass(0.1);
        Near(stage.Client.Clock.Tick, 6, 1e-6);
    }

    public static void WhenItsNodeFallsSilentItAsksTheOthersAndThenTheFirst()
    {
        using var stage = new Stage();
        stage.Tell(Redirect("{'host':'own','port':2}"));
        stage.Tell("{'type':'welcome','tick_rate':60,'resume':'key','nodes':[{'port':9},{'host':'other','port':3}]}");
        stage.Pass(11);
        for (int i = 0; i < 4; i++)
        {
            stage.Pass(0);
            stage.Link.Break();
            stage.Pass(0);
        }
        Equal(Stops(stage), "first:1 own:2 other:3 first:1 own:2");
    }

    public static void ItLearnsOfANodeThatHasJoinedSinceItsWelcome()
    {
        using var stage = new Stage();
        stage.Tell("{'type':'welcome','tick_rate':60,'resume':'key','nodes':[{'host':'gone','port':2}]}");
        stage.Tell("{'type':'heartbeat','tick':1,'pace':1,'speed':1,'nodes':[{'host':'late','port':3}]}");
        stage.Tell("{'type':'heartbeat','tick':2,'pace':1,'speed':1}");
        foreach (double seconds in (double[])[3, 11, 0]) stage.Pass(seconds); // a ping, and then silence
        Equal(Stops(stage), "first:1 late:3");
    }

    public static void AfterAFailoverTheTickMayGoBackAndAnIdMeanSomethingElse()
    {
        using Stage stage = new Stage().Admit(paused: true);
        (string Scene, int Ticks)[] lives =
        [
            ("""{"soft_bodies": [{"type": "cloth", "size": [1, 1]}]}""", 9),
            ("""{"bodies": [{"shape": {"type": "box", "size": 1}}]}""", 3),
        ];
        foreach ((string scene, int ticks) in lives)
        {
            stage.Client.Reconnect();
            stage.Pass(0);
            stage.Admit(paused: true, resumed: true);
            foreach ((long _, byte[] frame) in Frames.Capture(scene, ticks)) stage.Link.Deliver(frame);
            stage.Pass(1);
            Equal((stage.Client.Error?.Message, stage.World.Tick), (null, ticks));
        }
        Equal((stage.World.SoftBodies.Count, stage.World.Bodies.Single().Id), (0, 1));
    }

    public static void OverTcpAndAWebSocketAGameGoesOnThroughARealDrainAndARealDeath()
    {
        using var fleet = new Fleet("""{"gravity": [0, 0, 0]}""");
        using KerfClient tcp = fleet.Nodes[1].Join(), web = Server.Join($"ws://{fleet.Nodes[2].Address}");
        var spawn = new SpawnCommand { Body = new() { Shape = new SphereShape { Radius = 1 }, CollidesWith = 0 } };
        var replies = new List<Task<OkMessage>>();
        List<Server> living = [.. fleet.Nodes];
        (long, long) numbers = (tcp.Welcome!.Client, web.Welcome!.Client);
        foreach (string signal in (string[])["TERM", "KILL"])
        {
            long port = tcp.Do(new ListRoomsRequest()).Rooms.Single().Address!.Port;
            replies.AddRange([tcp.RequestAsync(spawn), web.RequestAsync(spawn)]);
            living.Single(node => node.Address.Port == port).End(signal);
            living.RemoveAll(node => node.Address.Port == port);
            replies.AddRange([tcp.RequestAsync(spawn), web.RequestAsync(spawn)]);
            living[0].Join().Dispose(); // a newcomer knows only this node
            tcp.PollUntil(() =>
            {
                web.Poll();
                return replies.All(reply => reply.IsCompleted) && web.World.Bodies.Count >= replies.Count;
            }, 60);
        }
        Equal(string.Join(' ', replies.Select(reply => reply.Result.Id).Order()), "1 2 3 4 5 6 7 8");
        Equal((web.World.Bodies.Count, (tcp.Welcome.Client, web.Welcome.Client)), (8, numbers));
    }

    private static string Redirect(string address) =>
        $"{{'type':'error','code':'redirect','message':'elsewhere','address':{address}}}";

    private static string Stops(Stage stage) => string.Join(' ', stage.Links.Select(link => link.Address));
}
