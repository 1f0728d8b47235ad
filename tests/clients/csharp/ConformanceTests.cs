// The vectors that every decoder passes, and what becomes of them when they are damaged.
namespace Kerf.Tests;

internal static class ConformanceTests
{
    private const double Step = 1.0001;

    public static void EveryVectorDecodesToThePlainForm()
    {
        foreach (string path in Vectors(""))
        {
            using Stage stage = new Stage().Admit(paused: true);
            var shapes = new ShapeReader(Axes.Server, 1 << 30);
            var lines =
                new Queue<JsonValue>(File.ReadLines(Path.ChangeExtension(path, "jsonl")).Select(JsonValue.Parse));
            Console.WriteLine($"        {Path.GetFileName(path)}");
            foreach (byte[] frame in Frames.Split(File.ReadAllBytes(path)))
            {
                long snapshots = stage.Client.Snapshots;
                stage.Link.Deliver(frame);
                stage.Pass(1);
                Equal(stage.Client.Error, null);
                if (shapes.Read(new ArraySegment<byte>(frame)[4..]) is Shape shape)
                    CompareShape(shape, lines.Dequeue());
                if (stage.Client.Snapshots > snapshots) ComparePicture(stage.World, lines.Dequeue());
            }
            Equal(lines.Count, 0);
        }
    }

    public static void EveryRefusedVectorClosesTheClientAtItsLastMessage()
    {
        foreach (string path in Vectors("refused"))
        {
            using Stage stage = new Stage().Admit();
            foreach (byte[] frame in Frames.Split(File.ReadAllBytes(path)))
            {
                Equal(stage.Client.Error?.Message, null, path);
                stage.Link.Deliver(frame);
                stage.Pass(0.05);
            }
            Equal((stage.Client.Status, stage.Client.Error?.Code), (ClientStatus.Closed, "corrupt"), path);
        }
    }

    public static void BytesMayArriveInAnyPortions()
    {
        var random = new Random(1);
        foreach (string path in Vectors(""))
        {
            using Stage stage = new Stage().Admit(paused: true);
            byte[] bytes = File.ReadAllBytes(path);
            for (int at = 0, count; at < bytes.Length; at += count)
            {
                stage.Link.Deliver(bytes.AsSpan(at, count = Math.Min(random.Next(1, 9), bytes.Length - at)));
                stage.Pass(0.001);
            }
            stage.Pass(1);
            ComparePicture(stage.World, JsonValue.Parse(File.ReadLines(Path.ChangeExtension(path, "jsonl")).Last()));
        }
    }

    public static void DamagedBytesEndInAClearErrorOrInAPictureThatCanBeDrawn()
    {
        int rounds = int.Parse(Environment.GetEnvironmentVariable("KERF_FUZZ_ROUNDS") ?? "1500", null), refused = 0;
        List<byte[]>[] vectors = Vectors("").Select(path => Frames.Split(File.ReadAllBytes(path))).ToArray();
        for (int seed = 0; seed < rounds; seed++)
        {
            var random = new Random(seed);
            List<byte[]> frames = vectors[seed % vectors.Length].ConvertAll(frame => frame.ToArray());
            for (int faults = random.Next(1, 4); faults > 0; faults--) Damage(frames, random);
            using Stage stage = new Stage((Axes)(seed % 3), new() { MaxWorldBytes = 1 << 22 }).Admit();
            stage.Client.On<KerfEvent>(_ => { });
            stage.World.Added += Draw;
            stage.World.Changed += Draw;
            long before = GC.GetAllocatedBytesForCurrentThread();
            foreach (byte[] frame in frames)
            {
                stage.Link.Deliver(frame);
                stage.Pass(0.03);
            }
            True(GC.GetAllocatedBytesForCurrentThread() - before < 1 << 25, $"seed {seed} stays within its memory");
            True(stage.Client.Error?.Code is null or "corrupt" or "too_large", $"seed {seed}: {stage.Client.Error}");
            if (stage.Client.Error != null) refused++;
        }
        True(refused > rounds / 4 && refused < rounds);
    }

    public static void AWorldOverItsLimitIsRefused()
    {
        foreach (string path in Vectors("").Where(path => path.Contains("pieces") || path.Contains("soft_bodies")))
        {
            using Stage stage = new Stage(options: new() { MaxWorldBytes = 6000 }).Admit();
            stage.Link.Deliver(File.ReadAllBytes(path));
            stage.Pass(0);
            Equal(stage.Client.Error?.Code, "too_large", path);
            True(stage.Client.Error!.Message.Contains("MaxWorldBytes"));
        }
    }

    private static string[] Vectors(string folder)
    {
        string[] paths = Directory.GetFiles(Path.Combine(Setting("KERF_VECTORS"), folder), "*.frames");
        True(paths.Length > 10);
        return [.. paths.Order()];
    }

    private static void Damage(List<byte[]> frames, Random random)
    {
        int index = random.Next(frames.Count), kind = random.Next(8);
        byte[] frame = frames[index];
        if (kind == 0) frames.RemoveAt(index);
        else if (kind == 1) frames.Insert(random.Next(frames.Count), frame);
        else frame[random.Next(4, frame.Length)] ^= (byte)(kind < 5 ? 1 << random.Next(8) : random.Next(256));
    }

    private static void Draw(Entity entity)
    {
        if (entity is SoftBody soft)
            soft.CopyVertices(new float[3 * soft.Description.Particles], new float[3 * soft.Description.Particles]);
        if (entity is not Body body) return;
        foreach (MeshGroup group in body.Shape.Groups)
        {
            body.ColorOf(group);
            True(body.Shape.TrianglesOf(group).All(vertex => 3 * vertex < body.Shape.Positions.Length));
        }
    }

    private static void CompareShape(Shape shape, JsonValue plain)
    {
        Equal(shape.Sources.Length, plain["triangles"].Items.Count);
        Equal(shape.CapTriangles.Length, 3 * plain["caps"].Items.Count);
        for (int corner = 0; corner < shape.Triangles.Length; corner++)
        {
            (int triangle, int k) = Math.DivRem(corner, 3);
            int theirs = (int)plain["triangles"][triangle][k].Number!, ours = shape.Triangles[corner];
            Vec3 vertex = plain["vertices"][theirs].ToVec3();
            Near(shape.Corner(corner), vertex, 0.00025 + 1e-7 * vertex.Length);
            bool fromTop = shape.Groups.Last(group => group.First <= triangle).UvsFromTop == true;
            for (int axis = 0; axis < 2; axis++)
            {
                double uv = plain["uvs"][theirs][axis].Number!.Value;
                Near(shape.Uvs[2 * ours + axis], axis == 1 && fromTop ? 1 - uv : uv, 0.00004 + 1e-7 * Math.Abs(uv));
            }
            Equal(shape.Sources[triangle], plain["sources"][triangle].Number);
            JsonValue weights = plain["barycentrics"][triangle];
            Vec3 whole = k == 0 ? Geometry.X : k == 1 ? Geometry.Y : Geometry.Z;
            Near(Vec3.At(shape.Barycentrics, 3 * corner), weights.IsNull ? whole : weights[k].ToVec3(), 0.0001);
            Near(shape.NormalAt(corner).Length, 1, 1e-6);
        }
    }

    private static void ComparePicture(KerfWorld world, JsonValue plain)
    {
        Equal(world.Tick, plain["tick"].Number);
        foreach ((Body body, JsonValue expected) in Pairs(world.Bodies, plain["bodies"]))
        {
            ComparePose(body.Position, body.Rotation, expected);
            Equal((body.Character != null, body.Vehicle != null),
                (expected["character"].IsMap, expected["vehicle"].IsMap));
            if (body.Character != null) CompareCharacter(body.Character, expected["character"]);
            if (body.Vehicle != null) CompareVehicle(body.Vehicle, expected["vehicle"]);
        }
        foreach ((SoftBody soft, JsonValue expected) in Pairs(world.SoftBodies, plain["soft_bodies"]))
        {
            Equal(soft.Particles.Length, expected["positions"].Items.Count);
            for (int i = 0; i < soft.Particles.Length; i++)
                Near(soft.Particles[i], expected["positions"][i].ToVec3(), 0.001);
        }
        foreach ((Projectile shot, JsonValue expected) in Pairs(world.Projectiles, plain["projectiles"]))
        {
            Near(shot.Position, expected["position"].ToVec3(), 0.001);
            Near(shot.Velocity, expected["velocity"].ToVec3(), Step / 32);
            Equal((shot.Weapon, (double?)shot.Shooter), (expected["weapon"].Text, expected["shooter"].Number));
        }
    }

    private static IEnumerable<(T, JsonValue)> Pairs<T>(EntityList<T> entities, JsonValue plain) where T : Entity
    {
        Equal(entities.Count, plain.Items.Count);
        return plain.Items.Select(item => (entities.Find((long)item["id"].Number!)!, item));
    }

    private static void ComparePose(Vec3 position, Quat rotation, JsonValue plain)
    {
        Vec3 axis = plain["rotation"].ToVec3();
        Near(position, plain["position"].ToVec3(), 0.001);
        Near(rotation, new Quat(axis.X, axis.Y, axis.Z, plain["rotation"][3].Number!.Value), 0.1);
    }

    private static void CompareCharacter(CharacterState state, JsonValue plain)
    {
        Equal((state.Sequence, state.Grounded, (double?)state.Ground),
            ((uint)plain["sequence"].Number!, plain["grounded"].Flag, plain["ground"].Number));
        Near(state.Velocity, plain["velocity"].ToVec3(), Step / 1000);
        Near(state.GroundNormal, plain["ground_normal"].ToVec3(), Step / 1000);
        Near(state.GroundVelocity, plain["ground_velocity"].ToVec3(), Step / 1000);
    }

    private static void CompareVehicle(VehiclePose vehicle, JsonValue plain)
    {
        Near(vehicle.Speed, plain["speed"].Number!.Value, Step / 1000);
        Near(vehicle.EngineSpeed, plain["engine_speed"].Number!.Value, Step / 4);
        Near(vehicle.SteerAngle, plain["steer_angle"].Number!.Value, Step / 1000);
        Equal((vehicle.Gear, vehicle.Wheels.Count), (plain["gear"].Number, plain["wheels"].Items.Count));
        foreach ((WheelPose wheel, JsonValue expected) in vehicle.Wheels.Zip(plain["wheels"].Items))
        {
            ComparePose(wheel.Position, wheel.Rotation, expected);
            Equal((wheel.Index, (double?)wheel.Ground), (expected["index"].Number, expected["ground"].Number));
            Near(wheel.Radius, expected["radius"].Number!.Value, Step / 1000);
            Near(wheel.Slip, expected["slip"].Number!.Value, Step / 100);
            Near(wheel.SlipAngle, expected["slip_angle"].Number!.Value, Step / 100);
        }
    }
}
