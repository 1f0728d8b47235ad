// A client on real sockets, with the real server.
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using static Kerf.Tests.Geometry;

namespace Kerf.Tests;

internal static class LiveTests
{
    private const string Melon = """
        {"gravity": [0, 0, 0], "bodies": [{"name": "melon", "shape": {"type": "sphere", "radius": 1}, "mass": 1,
         "data": {"score": 5}, "material": {"color": "#00ff00", "cap": "#ff0000"}}]}
        """;

    public static void ACutGivesPiecesWithSmoothSkinsAndFlatCaps()
    {
        using var server = new Server(Melon);
        using KerfClient client = server.Join(Axes.Unity, new());
        Body melon = client.Body("melon");
        Equal(melon.Description.Data!["score"].Number, 5);
        var released = new List<Shape>();
        client.World.ShapeReleased += released.Add;
        IReadOnlyList<Body> pieces = Halve(client);
        Equal((melon.IsInWorld, released.Single(), pieces.Count), (false, melon.Shape, 2));
        foreach (Body piece in pieces)
        {
            Shape half = piece.Shape;
            Near(half.Volume(), melon.Shape.Volume() / 2, 0.002);
            Equal(half.SurfaceTriangles.Length + half.CapTriangles.Length, half.Triangles.Length);
            Equal(half.Groups.Count, 2);
            True(half.TrianglesOf(half.Groups[1]).SequenceEqual(half.CapTriangles));
            Equal((piece.ColorOf(half.Groups[0])?.G, piece.ColorOf(half.Groups[1])?.R), (1, 1));
            double side = Math.Sign(piece.Position.Z);
            foreach (int vertex in half.CapTriangles) Near(Vec3.At(half.Normals, 3 * vertex), Z * -side, 0.001);
            foreach (int vertex in half.SurfaceTriangles)
                Near(Vec3.At(half.Normals, 3 * vertex),
                    (piece.Position + Vec3.At(half.Positions, 3 * vertex)).Normalized, 0.2);
        }
        Shape whole = melon.Shape;
        for (int i = 0; i < whole.Triangles.Length; i++) Near(whole.NormalAt(i), whole.Corner(i).Normalized, 0.06);
    }

    public static void ALargeMeshIsDecodedOffTheGamesThread()
    {
        string rows = string.Join(',', Enumerable.Repeat($"[{string.Join(',', Enumerable.Range(0, 151))}]", 151));
        string slope = $$"""{"type": "heightfield", "size": [300, 300], "heights": [{{rows}}]}""";
        using var server = new Server($$"""{"bodies": [{"motion": "static", "shape": {{slope}} }]}""", "--paused");
        long before = GC.GetAllocatedBytesForCurrentThread();
        using KerfClient client = server.Join();
        long spent = GC.GetAllocatedBytesForCurrentThread() - before;
        Shape shape = client.World.Bodies[0].Shape;
        True(spent < shape.Barycentrics.Length * sizeof(float));
        Equal((shape.Sources.Length, shape.Positions.Length), (2 * 150 * 150, 3 * 151 * 151));
        Near(shape.NormalAt(60000), new Vec3(-1, 2, 0).Normalized, 1e-4);
    }

    public static void AWoundChangesTheShapeOfTheSameBody()
    {
        using var server = new Server(Melon, "--paused");
        using KerfClient client = server.Join();
        Body melon = client.Body("melon");
        Shape whole = melon.Shape;
        var changed = new List<Entity>();
        client.World.Changed += changed.Add;
        var hollow = new BoxShape { Size = new(0.5, 0.5, 0.5) };
        client.Send(new CarveCommand { Target = melon, Position = X * 0.5, Shape = hollow });
        client.PollUntil(() => client.Do(new StepRequest()) != null && changed.Count > 0);
        Equal((changed.Single(), melon.Position), (melon, default));
        Near(melon.Shape.Volume(), whole.Volume() - 0.125, 0.002);
    }

    public static void CutClothComesAsSoftPieces()
    {
        using var server =
            new Server("""{"soft_bodies": [{"name": "sheet", "type": "cloth", "size": [2, 2]}]}""", "--paused");
        using KerfClient client = server.Join();
        CutEvent? cut = null;
        client.On<CutEvent>(happened => cut = happened);
        client.Send(new CutCommand { Target = "sheet", Point = X * 0.5, Normal = X });
        client.Step(2);
        double[] areas = [.. cut!.Result.SoftBodies.Select(soft => soft.Description.Triangles.Chunk(3).Sum(t =>
            Vec3.Cross(soft.Particles[t[1]] - soft.Particles[t[0]], soft.Particles[t[2]] - soft.Particles[t[0]])
                .Length / 2)).Order()];
        Equal(areas.Length, 2);
        Near(new Vec3(areas[0], areas[1], 0), new(1, 3, 0), 0.05);
    }

    public static void ARefusalHasItsCodeAndPlace()
    {
        using var server = new Server(Melon);
        using var client = new KerfClient(server.Address, Axes.Server);
        var refusals = new List<KerfException>();
        client.Refused += refusals.Add;
        client.Send(new RemoveCommand { Target = "pear" });
        KerfException refusal = Throws<KerfException>(() =>
            client.Do(new SpawnCommand { Body = new() { Shape = new SphereShape { Radius = -1 } } }));
        Equal((refusal.Code, refusal.Place), ("invalid", "body.shape.radius"));
        client.PollUntil(() => refusals.Count > 0);
        Equal(refusals.Single().Code, "not_found");
    }

    public static void ACommandWhoseReplyWasLostIsAppliedOnce()
    {
        using var server = new Server(Melon);
        using var proxy = new Proxy(server.Address);
        using KerfClient client = Server.Join(proxy.Address), witness = server.Join();
        (long number, Body melon) = (client.Welcome!.Client, client.Body("melon"));
        proxy.SwallowReplies();
        Task<OkMessage> pushed = client.RequestAsync(new ImpulseCommand { Target = melon, Impulse = X });
        witness.PollUntil(() => witness.Body("melon").Position.X > 0.01);
        proxy.Drop();
        client.Wait(pushed);
        Equal((client.Welcome.Client, client.Welcome.Resumed), (number, true));
        Near(client.StateOf("melon").Velocity, X, 1e-6);
        client.PollUntil(() => melon.Position.X > 0.05);
        Equal(Halve(client).Count, 2);
    }

    public static void WhatWentWhileItWasAwayIsGoneWhenItComesBack()
    {
        const string Scene = """
            {"bodies": [{"name": "a", "shape": {"type": "box", "size": 1}},
                        {"name": "b", "shape": {"type": "box", "size": 1}, "position": [3, 0, 0]},
                        {"name": "c", "shape": {"type": "box", "size": 1}, "position": [6, 0, 0]}],
             "joints": [{"name": "kept", "type": "fixed", "b": "a"}, {"name": "cut", "type": "fixed", "b": "b"}]}
            """;
        using var server = new Server(Scene, "--paused");
        using KerfClient client = server.Join(), other = server.Join();
        client.Do(new SubscribeRequest { Rate = 60 });
        client.Step();
        Equal(client.World.Joints.Count, 2);
        client.Reconnect();
        other.Send(new RemoveCommand { Target = "cut" });
        other.Send(new RemoveCommand { Target = "c" });
        other.Step();
        client.Reach(2);
        Equal((client.World.Joints.Single().Name, client.World.Bodies.Count), ("kept", 2));
    }

    public static void ItJoinsAnewAfterAnotherSceneIsLoadedOrOnAnotherServer()
    {
        using Server first = new("""{"bodies": [{"name": "old", "shape": {"type": "box", "size": 1}}]}"""),
            second = new(Melon);
        using KerfClient client = first.Join();
        var cloth = SceneDef.FromJson("""{"soft_bodies": [{"type": "cloth", "size": [1, 1]}]}""");
        client.Send(new LoadSceneRequest { Scene = cloth });
        client.PollUntil(() => client.World.SoftBodies.Count == 1);
        Equal((client.World.Bodies.Count, client.Welcome!.Resumed), (0, false));
        client.Address = second.Address;
        client.Reconnect();
        client.PollUntil(() => client.World.Bodies.Find("melon") != null);
        Equal(client.World.SoftBodies.Count, 0);
    }

    public static void AWebSocketCarriesLongMessagesBothWaysUpToTheLimit()
    {
        using var server = new Server(Melon);
        using KerfClient client = Server.Join($"ws://{server.Address}");
        using KerfClient small = Server.Join($"ws://{server.Address}/ws", options: new() { MaxMessageBytes = 50000 });
        string? heard = null;
        client.On<MessageEvent>(message => heard = message.Data.Text);
        client.Send(new MessageCommand { Data = new string('x', 60000) });
        Equal((Halve(client).Count, heard?.Length), (2, 60000));
        Equal(Throws<KerfException>(() => small.PollUntil(() => false)).Code, "too_large");
    }

    public static void DisposingGivesUpAPlayersPlace()
    {
        using var server = new Server("""{"players": {"character": {"shape": {"type": "sphere", "radius": 1}}}}""");
        using KerfClient witness = server.Join(), player = server.Join(options: new() { Role = HelloRole.Player });
        witness.PollUntil(() => witness.World.Bodies.Find(player.Welcome!.Character!) != null);
        string? left = null;
        witness.On<LeftEvent>(happened => left = happened.Player);
        player.Dispose();
        witness.PollUntil(() => left != null, 20);
        Equal(left, player.Welcome!.Player);
    }

    public static void TlsWorksWithATrustedCertificateAndNotWithAnother()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        using X509Certificate2 certificate = new CertificateRequest("CN=127.0.0.1", key, HashAlgorithmName.SHA256)
            .CreateSelfSigned(DateTimeOffset.Now.AddDays(-1), DateTimeOffset.Now.AddDays(1));
        using var server = new Server(Melon);
        using var proxy = new Proxy(server.Address, certificate: certificate);
        Equal(Throws<KerfException>(() => Server.Join(proxy.Address)).Code, "tls");
        var pinned = new ClientOptions
        {
            ValidateCertificate = (_, shown, _, _) => shown!.GetCertHashString() == certificate.Thumbprint,
        };
        using KerfClient client = Server.Join(proxy.Address, options: pinned);
        Equal(Halve(client).Count, 2);
        Equal(Throws<KerfException>(() => Server.Join($"wss://127.0.0.1:{proxy.Address.Port}")).Code, "tls");
        using KerfClient secure = Server.Join($"wss://127.0.0.1:{proxy.Address.Port}", options: pinned);
        Equal(secure.World.Bodies.Count, client.World.Bodies.Count);
        Throws<KerfException>(() =>
            Server.Join(new ServerAddress(server.Address.Host, server.Address.Port, tls: true)));
    }

    public static void AClosedPortIsNamedAndAServerThatNeverReadsHoldsNothingUp()
    {
        using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        ServerAddress address = socket.LocalEndPoint!.ToString()!;
        True(Throws<KerfException>(() => Server.Join(address))
            .Message.StartsWith($"Can't reach {address}: ", StringComparison.Ordinal));
        socket.Listen();
        using var client = new KerfClient(address, Axes.Server,
            new() { SilenceTimeout = 0.5, ConnectTimeout = 60, ReconnectTimeout = 0 });
        using Socket deaf = socket.Accept();
        deaf.Send(Frames.Of("{'type':'welcome','tick_rate':60}"));
        for (int i = 0; i < 4; i++) client.Send(new MessageCommand { Data = new string('x', 8 << 20) });
        Equal(Throws<KerfException>(() => client.PollUntil(() => false)).Message,
            $"{address} has been silent for 0.5 s");
    }

    public static void EveryBuiltInSceneCanBeWatched()
    {
        using var server = new Server("demo", "--paused");
        using KerfClient admin = server.Join();
        List<ListedScene> scenes = admin.Do(new ListScenesRequest()).Scenes;
        True(scenes.Count > 5);
        foreach (ListedScene scene in scenes)
        {
            admin.Do(new CreateRoomRequest { Room = scene.Name, Scene = scene.Name, Paused = true });
            using KerfClient client = server.Join(Axes.Unity, new() { Room = scene.Name });
            client.On<KerfEvent>(_ => { });
            client.Step(6);
            StateMessage state = client.Wait(client.GetStateAsync());
            Equal((client.World.Bodies.Count, client.World.SoftBodies.Count),
                (state.Bodies.Count, state.SoftBodies.Count));
            foreach (BodyState body in state.Bodies) Near(client.Body(body.Id).Position, body.Position, 0.001);
            admin.Do(new CloseRoomRequest { Room = scene.Name });
        }
    }

    private static IReadOnlyList<Body> Halve(KerfClient client)
    {
        CutEvent? cut = null;
        using IDisposable listening = client.On<CutEvent>(happened => cut = happened);
        client.Send(new CutCommand { Target = "melon", Point = default(Vec3), Normal = Z });
        client.PollUntil(() => cut != null);
        return cut!.Result.Bodies;
    }
}
