// The Unity component, with the real server and stand-ins for the engine.
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using UnityEngine;
using EngineObject = UnityEngine.Object;

namespace Kerf.Tests;

internal static class UnityTests
{
    private const string Scene = """
        {"gravity": [0, 0, 0],
         "bodies": [{"name": "melon", "shape": {"type": "sphere", "radius": 1}, "position": [1, 2, 3],
          "velocity": [0, 0, -6],
                     "material": {"color": "#00ff00", "cap": "#ff0000"}},
                    {"shape": {"type": "box", "size": 1}, "motion": "static", "sensor": true, "position": [50, 0, 0]}],
         "soft_bodies": [{"name": "sheet", "type": "cloth", "size": [1, 1], "position": [9, 0, 4],
          "velocity": [0, 6, 0], "drag": 0},
                         {"name": "rope", "type": "rope", "from": [20, 0, 0], "to": [21, 0, 0]}]}
        """;

    public static void ItPaintsTheCapOfASoftSolid()
    {
        using var server = new Server("""
            {"soft_bodies": [{"name": "jelly", "type": "solid", "shape": {"type": "box", "size": 1}, "resolution": 2,
                              "material": {"color": "#00ff00", "cap": "#ff0000"}}],
             "script": [{"type": "cut", "point": [0.1, 0, 0], "normal": [1, 0, 0]}]}
            """, "--paused");
        var room = new Room { address = server.Address.ToString(), material = new Material(null) };
        room.Options.Subscription!.Rate = 60;
        room.Enable();
        KerfClient client = room.Client!;
        client.Send(new StepRequest());
        room.RunUntil(() => client.World.Tick == 1);
        SoftBody half = client.World.SoftBodies.Find("jelly")!;
        int[] skin = MeshOf(half).SeenSubmeshes[0].Indices, cap = MeshOf(half).SeenSubmeshes[1].Indices;
        Equal(skin.Length + cap.Length, half.Description.Triangles.Length);
        True(cap.Length > 0 && cap.All(particle => System.Math.Abs(half.Particles[particle].X - 0.1) < 0.01));
        Material?[] materials = ViewOf(half).GetComponent<MeshRenderer>().sharedMaterials;
        Equal((materials[0]!.color, materials[1]!.color), (new Color(0, 1, 0, 1), new Color(1, 0, 0, 1)));
        room.Disable();
        UnityEngine.Object.Destroy(room.material!);
    }

    public static void ItDrawsMovesAndCutsAndLeavesNothingBehind()
    {
        using var server = new Server(Scene, "--paused");
        var room = new Room { address = server.Address.ToString(), material = new Material(null) };
        room.Options.Subscription!.Rate = 60;
        room.Enable();
        KerfClient client = room.Client!;
        client.Send(new StepRequest { Ticks = 10 });
        room.RunUntil(() => client.World.Tick == 10);
        Equal((Alive<GameObject>(), Alive<Mesh>()), (3, 3));
        Near(ViewOf(client.Body("melon")).transform.SeenPose.Position.ToKerf(), new(1, 2, -2), 0.001);
        SoftBody sheet = client.World.SoftBodies.Find("sheet")!;
        Vec3 corner = ViewOf(sheet).transform.SeenPose.Position.ToKerf() + MeshOf(sheet).SeenVertices[^1].ToKerf();
        Near(corner, new(9.5, 1, -4.5), 0.1);
        Equal(MeshOf(client.World.SoftBodies.Find("rope")!).SeenSubmeshes[0].Topology, MeshTopology.Lines);

        client.Send(new CutCommand { Target = "melon", Point = new Vector3(1, 2, 0).ToKerf(), Normal = Geometry.X });
        client.Send(new StepRequest());
        room.RunUntil(() => client.World.Tick == 11);
        Equal((Alive<GameObject>(), Alive<Mesh>()), (4, 4));
        Body piece = client.World.Bodies.First(body => body.Shape.CapTriangles.Length > 0);
        True(MeshOf(piece).SeenSubmeshes[1].Indices.SequenceEqual(piece.Shape.CapTriangles));
        Material?[] materials = ViewOf(piece).GetComponent<MeshRenderer>().sharedMaterials;
        Equal((materials[0]!.color, materials[1]!.color), (new Color(0, 1, 0, 1), new Color(1, 0, 0, 1)));

        room.Disable();
        Equal((Alive<GameObject>(), Alive<Mesh>(), Alive<Material>(), Debug.SeenWarnings.Count), (0, 0, 1, 0));
    }

    public static void ItSaysWhyItCouldNotJoin()
    {
        using var server = new Server("{}");
        var room = new Room { address = server.Address.ToString(), room = "attic" };
        room.Enable();
        room.RunUntil(() => room.Client!.Status == ClientStatus.Closed);
        True(Debug.SeenWarnings[^1].ToString()!.Contains("attic"));
    }

    public static void TheClientUsesNothingThatIl2CppLacksOrStrips()
    {
        using var assembly = new PEReader(File.OpenRead(typeof(KerfClient).Assembly.Location));
        MetadataReader tables = assembly.GetMetadataReader();
        List<string> used = [.. tables.TypeReferences.Select(tables.GetTypeReference)
            .Select(type => $"{tables.GetString(type.Namespace)}.{tables.GetString(type.Name)}")];
        string[] barred = ["Reflection", "Expressions", "Activator", "Dynamic", "CallSite", "Serialization", "Marshal"];
        True(used.Contains("System.Net.Security.SslStream"));
        foreach (string name in used.Where(name => !name.EndsWith("Attribute", StringComparison.Ordinal)))
            True(!barred.Any(name.Contains), name);
        Equal(string.Join(' ', typeof(KerfClient).Assembly.GetReferencedAssemblies().Select(each => each.Name)),
            "netstandard");
    }

    private static int Alive<T>() => EngineObject.SeenAlive.OfType<T>().Count();

    private static GameObject ViewOf(Entity entity) => (GameObject)entity.Tag!;

    private static Mesh MeshOf(Entity entity) => ViewOf(entity).GetComponent<MeshFilter>().sharedMesh!;

    private sealed class Room : KerfRoom
    {
        public void Enable() => OnEnable();

        public void Disable() => OnDisable();

        public void RunUntil(Func<bool> done) => True(SpinWait.SpinUntil(() =>
        {
            Update();
            LateUpdate();
            return done();
        }, 30000));
    }
}
