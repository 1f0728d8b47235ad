// An engine's conventions, judged by geometry. Unity's z is the server's -z, and its formulas are otherwise the same.
using static Kerf.Tests.Geometry;

namespace Kerf.Tests;

internal static class AxesTests
{
    private const string Weightless = """{"gravity": [0, 0, 0]}""";
    private static readonly Axes[] s_all = [Axes.Server, Axes.Unity, Axes.Godot];

    public static void APointOnATurnedBodyIsWhereTheEnginePutIt()
    {
        using var server = new Server(Weightless, "--paused");
        using KerfClient unity = server.Join(Axes.Unity), plain = server.Join();
        var random = new Random(2);
        List<Vec3> corners = [new(0, 0, 0), new(1, 0, 0), new(0, 2, 0), new(0, 0, 3)];
        for (int i = 0; i < 20; i++)
        {
            (Vec3 position, Quat rotation) = (Any(random) * 100, Quat.About(Any(random), 6 * random.NextDouble()));
            long id = Spawn(unity,
                new() { Shape = new HullShape { Points = corners }, Position = position, Rotation = rotation });
            plain.Reach((long)unity.World.Tick);
            foreach (Vec3 corner in corners)
            {
                Vec3 wanted = position + rotation * corner;
                True(Vertices(unity.Body(id)).Any(vertex => (vertex - wanted).Length < 0.01));
                True(Vertices(plain.Body(id)).Any(vertex => (vertex - Mirrored(wanted)).Length < 0.01));
            }
        }
    }

    public static void AnAngularVelocityTurnsABodyAsTheEnginesOwnRotationsDo()
    {
        using var server = new Server(Weightless, "--paused");
        foreach (Axes axes in s_all)
        {
            using KerfClient client = server.Join(axes);
            Vec3 spin = new(0.3, -0.5, 0.8), velocity = new(1, 2, 3), start = X * (50 * (int)axes);
            (string name, SphereShape ball) = ($"{axes}", new() { Radius = 1 });
            Spawn(client,
                new() { Name = name, Shape = ball, Position = start, Velocity = velocity, AngularVelocity = spin });
            client.Step(59);
            Near(client.Body(name).Rotation, Quat.About(spin, spin.Length), 0.2);
            Near(client.Body(name).Position, start + velocity, 0.002);
            Near(client.StateOf(name).AngularVelocity, spin, 1e-4);
        }
    }

    public static void AnImpulseSpinsABodyAboutTheCrossProduct()
    {
        using var server = new Server(Weightless, "--paused");
        using KerfClient unity = server.Join(Axes.Unity);
        Spawn(unity, new() { Name = "ball", Shape = new SphereShape { Radius = 1 }, Mass = 2.5 });
        Vec3 point = new(0.2, 0.5, 0.7), impulse = new(0.3, -0.1, 0.4);
        unity.Send(new ImpulseCommand { Target = "ball", Point = point, Impulse = impulse });
        unity.Step();
        Near(unity.StateOf("ball").AngularVelocity, Vec3.Cross(point, impulse), 1e-3); // its inertia is 2/5 m r² = 1
    }

    public static void FacesAndNormalsPointOutwardsAsEachEngineTellsFrontFromBack()
    {
        using var server = new Server(Weightless, "--paused");
        foreach (Axes axes in s_all)
        {
            using KerfClient client = server.Join(axes);
            long id =
                Spawn(client, new() { Shape = new BoxShape { Size = new(1, 2, 3) }, Position = X * (9 * (int)axes) });
            Shape box = client.Body(id).Shape;
            Equal(box.Size, new Vec3(1, 2, 3));
            // Clockwise on the screen is the cross product's own side only with left-handed axes.
            Near(box.Volume(), axes == Axes.Godot ? -6 : 6, 0.01);
            for (int corner = 0; corner < box.Triangles.Length; corner++)
                Near(box.NormalAt(corner), box.Winding(corner).Normalized * Math.Sign(box.Volume()), 1e-6);
        }
    }

    public static void AMeshComesBackWithItsOwnWindingUvsAndSources()
    {
        using var server = new Server(Weightless, "--paused");
        foreach (Axes axes in s_all)
        {
            using KerfClient client = server.Join(axes);
            var model = new MeshShape
            {
                Vertices = [new(0, 0, 0), new(1, 0, 0), new(0, 2, 0), new(0, 0, 3)],
                Triangles =
                    axes == Axes.Godot ? [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2] : [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
                Uvs = [[0, 0], [1, 0], [0, 0.25], [0.5, 0.75]],
            };
            Vec3 place = X * (9 * (int)axes);
            long id = Spawn(client, new() { Shape = model, Position = place });
            CutEvent? cut = null;
            client.On<CutEvent>(happened => cut = happened);
            client.Send(new CutCommand { Target = id, Point = Z, Normal = Z });
            client.Step(2);
            Equal(cut!.Result.Bodies.Count, 2);
            double tip = cut.Result.Bodies.Min(piece => Math.Abs(piece.Shape.Volume()));
            Near(tip, 8.0 / 27, 0.001); // two thirds as long as the whole, whose volume is 1
            foreach (Body piece in cut.Result.Bodies) CompareWithModel(piece.Shape, piece.Position - place, model);
        }
    }

    public static void GodotsTexturesRunDownwards()
    {
        using var server =
            new Server("""{"bodies": [{"name": "ball", "shape": {"type": "sphere", "radius": 1}}]}""", "--paused");
        foreach (Axes axes in s_all)
        {
            using KerfClient client = server.Join(axes);
            Shape ball = client.Body("ball").Shape;
            int top = ball.Triangles.MaxBy(vertex => ball.Positions[3 * vertex + 1]);
            Near(ball.Uvs[2 * top + 1], axes == Axes.Godot ? 0 : 1, 0.001);
        }
    }

    public static void JointsTurnSlideAndSteerInTheEnginesSense()
    {
        using var server = new Server(Weightless, "--paused");
        using KerfClient unity = server.Join(Axes.Unity);
        Vec3 slant = new Vec3(1, 2, 3).Normalized;
        var spring = new SpringDef { Frequency = 5, DampingRatio = 1, Target = 0.5 };
        (JointDef Joint, Quat Turn, Vec3 Shift)[] cases =
        [
            (new() { Type = JointType.Hinge, Axis = slant, Spring = spring }, Quat.About(slant, 0.5), default),
            (new() { Type = JointType.Hinge, Spring = spring }, Quat.About(X, 0.5), default),
            (new() { Type = JointType.Slider, Axis = slant, Spring = spring }, Quat.Identity, slant * 0.5),
            (new() { Type = JointType.Wheel, Steer = 0.5, Motor = new() { MaxForce = 1e6 } }, Quat.About(Y, 0.5),
                default),
        ];
        for (int i = 0; i < cases.Length; i++)
        {
            Vec3 place = new(5 * i, 0, 7);
            Body body = unity.Body(Spawn(unity, new() { Shape = new SphereShape { Radius = 1 }, Position = place }));
            cases[i].Joint.B = body;
            unity.Send(new SpawnCommand { Joint = cases[i].Joint });
            unity.Step(120);
            Near(body.Rotation * X, cases[i].Turn * X, 0.02, $"case {i}'s x");
            if (i < 3) Near(body.Rotation, cases[i].Turn, 1, $"case {i}'s rotation");
            Near(body.Position, place + cases[i].Shift, 0.01, $"case {i}'s position");
            Near(unity.World.Joints.Single(joint => joint.Description.B == body.Id).AnchorA!.Value, place, 0.002);
        }
    }

    public static void AHeightfieldsRowsAndHolesFollowTheEnginesZ()
    {
        using var server = new Server(Weightless, "--paused");
        using KerfClient unity = server.Join(Axes.Unity);
        var slope =
            new HeightfieldShape { Heights = [[0, 0], [1, 1], [2, 2], [3, 3]], Size = [2, 6], Holes = [[0, 0]] };
        Spawn(unity, new() { Shape = slope, Motion = BodyMotion.Static });
        QueryHit hit = unity.Do(new RaycastQuery { Origin = new(0.1, 9, 2), Direction = -Y }).Hits.Single();
        Near(hit.Point, new(0.1, 2.5, 2), 0.001);
        Near(hit.Normal, new Vec3(0, 2, -1).Normalized, 0.001);
        Equal(unity.Do(new RaycastQuery { Origin = new(0.1, 9, -2), Direction = -Y }).Hits.Count, 0);
    }

    public static void AUnityCameraSeesAlongItsOwnZ()
    {
        using var server = new Server(Weightless, "--paused");
        using KerfClient unity = server.Join(Axes.Unity);
        Vec3 ahead = new(100, 0, 100);
        long seen = Spawn(unity, new() { Shape = new SphereShape { Radius = 1 }, Position = ahead });
        foreach (Vec3 place in new[] { -ahead, Mirrored(ahead), -Mirrored(ahead) })
            Spawn(unity, new() { Shape = new SphereShape { Radius = 1 }, Position = place });
        var camera = new InterestDef { Radius = 500, Fov = 0.4, Aspect = 1, Rotation = Quat.About(Y, Math.PI / 4) };
        unity.Do(new SetInterestRequest { Interest = camera });
        unity.Step(2);
        Equal(unity.World.Bodies.Single().Id, seen);
    }

    public static void ClothsNormalsAgreeWithTheServersInEveryEngine()
    {
        const string Scene = """
            {"gravity": [0, 0, 0], "soft_bodies": [{"name": "flag", "type": "cloth", "position": [1, 2, 3],
             "vertices": [[0, 0, 0], [1, 0, 1], [0, 1, 0]], "triangles": [[0, 1, 2]]}]}
            """;
        using var server = new Server(Scene, "--paused");
        foreach (Axes axes in s_all)
        {
            using KerfClient client = server.Join(axes);
            float[] positions = new float[9], normals = new float[9];
            client.World.SoftBodies.Find("flag")!.CopyVertices(positions, normals, new Vec3(1, 2, 0));
            double z = axes == Axes.Unity ? -1 : 1;
            Near(Vec3.At(positions, 3), new(1, 0, 4 * z), 0.001);
            Near(Vec3.At(normals, 3), new Vec3(-1, 0, z).Normalized, 0.002);
        }
    }

    private static void CompareWithModel(Shape piece, Vec3 origin, MeshShape model)
    {
        for (int corner = 0; corner < piece.Triangles.Length; corner++)
        {
            int source = piece.Sources[corner / 3], vertex = piece.Triangles[corner];
            if (source < 0) continue;
            Near(origin + piece.Corner(corner), Blend(i => model.Vertices![i]), 0.002);
            Near(new Vec3(piece.Uvs[2 * vertex], piece.Uvs[2 * vertex + 1], 0),
                Blend(i => new(model.Uvs![i][0], model.Uvs[i][1], 0)), 0.001);

            Vec3 Blend(Func<int, Vec3> of) => Enumerable.Range(0, 3)
                .Aggregate(default(Vec3),
                    (sum, k) => sum + of(model.Triangles![3 * source + k]) * piece.Barycentrics[3 * corner + k]);
        }
    }

    private static long Spawn(KerfClient client, BodyDef body)
    {
        Task<OkMessage> spawned = client.RequestAsync(new SpawnCommand { Body = body });
        while (!spawned.IsCompleted) client.Step();
        Equal(spawned.Result.Warning, null); // as for a mesh that is inside out
        return spawned.Result.Id!.Value;
    }

    private static IEnumerable<Vec3> Vertices(Body body) =>
        Enumerable.Range(0, body.Shape.Triangles.Length)
            .Select(i => body.Position + body.Rotation * body.Shape.Corner(i));

    private static Vec3 Mirrored(Vec3 v) => new(v.X, v.Y, -v.Z);

    private static Vec3 Any(Random random) =>
        new Vec3(random.NextDouble(), random.NextDouble(), random.NextDouble()) - new Vec3(0.5, 0.5, 0.5);
}
